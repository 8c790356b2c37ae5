// A stored page's nodes, as the server lists them, linked into a tree.
import { api } from "./api.js";

const stepOf = (node) => `${node.name}[${node.position}]`;

/** The versions that have content, the latest first. */
export const storedOf = (page) => page.versions.filter((it) => it.kind !== "removed");

/** The page that was opened last, on any screen. */
export const recent = {};

export async function loadPage(version) {
  const [page, nodes] = await Promise.all([
    api.get(`pages/${version}`),
    api.get(`pages/${version}/nodes`),
  ]);
  for (const node of nodes) {
    node.parent = nodes[node.parent];
    node.parent?.content.push(node);
    if (!node.name) continue;
    node.parent?.children.push(node);
    if (node.parent) (node.parent.byStep ??= new Map()).set(stepOf(node), node);
    Object.assign(node, { content: [], children: [] });
  }
  recent.version = storedOf(page)[0].version;
  return { ...page, nodes, root: nodes[0] };
}

/** The node and its ancestors, from the root down. */
export function lineOf(node) {
  const line = [];
  for (; node; node = node.parent) line.push(node);
  return line.reverse();
}

export const pathOf = (node) => lineOf(node).map((it) => `/${stepOf(it)}`).join("");

export const nodeAt = (page, path) =>
  path.split("/").slice(2).reduce((node, step) => node?.byStep?.get(step), page.root);

export const ownText = (node) =>
  node.content.map((it) => it.text ?? " ").join("").replace(/\s+/g, " ").trim();
