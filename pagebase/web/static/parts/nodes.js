// A stored page's nodes, as the server lists them, linked into a tree.
import { api } from "./api.js";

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
    Object.assign(node, { content: [], children: [] });
  }
  recent.version = page.versions.find((it) => it.kind !== "removed").version;
  return { ...page, nodes, root: nodes[0] };
}

/** The node and its ancestors, from the root down. */
export function lineOf(node) {
  const line = [];
  for (; node; node = node.parent) line.push(node);
  return line.reverse();
}

export const pathOf = (node) => lineOf(node).map((it) => `/${it.name}[${it.position}]`).join("");

export function nodeAt(page, path) {
  let node = { children: [page.root] };
  for (const step of path.split("/").slice(1)) {
    node = node?.children.find((it) => `${it.name}[${it.position}]` === step);
  }
  return node;
}

export const ownText = (node) =>
  node.content.map((it) => it.text ?? " ").join("").replace(/\s+/g, " ").trim();
