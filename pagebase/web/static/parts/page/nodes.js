// A stored page's nodes, as the server lists them, linked into a tree.
import { api } from "../../core/api.js";
import { useMemo } from "../../core/preact.js";
import { useRequest, useRevision } from "../../core/requests.js";

/**
 * An element, or with no `name` a text.
 * @typedef {object} PageNode
 * @property {number} order Its place in the page.
 * @property {string} name
 * @property {number} position Among the siblings of its name, from 1.
 * @property {Record<string, string>} attributes
 * @property {string} text A text's own, or that of the texts directly in an element.
 * @property {PageNode | undefined} parent
 * @property {PageNode[]} children Elements only.
 */
/** @typedef {{ version: number, kind: string, nodes: PageNode[], root: PageNode, look: Api.Look }} Tree */

/** @type {Api.Look} */
const BARE = { elements: {}, stored: 0, fetchable: 0, lacks_style_sheets: false };

/** The versions that have content, the latest first. @param {Api.Page} page */
export const storedOf = (page) => page.versions.filter((it) => it.kind !== "removed");

/** The version that was opened last, on any screen. @type {{ version?: number }} */
export const recent = {};

/** A version's details, which follow new loads, and its tree. @param {number | undefined} version */
export function usePage(version) {
  const details = useRequest(
    version && ((signal) => api.get(`pages/${version}`, { signal })),
    [version],
    useRevision("pages"),
  );
  const nodes = useRequest(version && ((signal) => api.get(`pages/${version}/nodes`, { signal })), [version]);
  const assets = useRequest(
    version && ((signal) => api.get(`pages/${version}/look`, { signal })),
    [version],
    useRevision("loads"),
  );
  /** @type {Api.Page | undefined} */
  const page = details.data;
  /** @type {Api.Look | undefined} */
  const look = assets.error ? BARE : assets.data;
  const linked = useMemo(() => page && nodes.data && treeOf(page, nodes.data), [nodes.data, page?.version]);
  // A load that brought none of its assets leaves the page as it is, where the reader has scrolled to.
  const tree = useMemo(() => linked && look && { ...linked, look }, [linked, look?.stored]);
  return { page, tree: /** @type {Tree | undefined} */ (tree), error: details.error ?? nodes.error };
}

/** @param {Api.Page} page @param {Api.Node[]} listed */
function treeOf({ version, kind }, listed) {
  /** @type {PageNode[]} */
  const nodes = [];
  for (const { parent: index, name = "", position = 0, attributes = {}, text = "" } of listed) {
    const parent = index === null ? undefined : nodes[index];
    const node = { order: nodes.length, name, position, attributes, text, parent, children: [] };
    nodes.push(node);
    if (parent) parent.text += name ? " " : text;
    if (name) parent?.children.push(node);
  }
  return { version, kind, nodes, root: nodes[0] };
}

/** The node and its ancestors, from the root down. @param {PageNode | undefined} node */
export function lineOf(node) {
  const line = [];
  for (; node; node = node.parent) line.push(node);
  return line.reverse();
}

/** @param {PageNode} node */
const stepOf = (node) => `${node.name}[${node.position}]`;

/** @param {PageNode} node */
export const pathOf = (node) =>
  lineOf(node)
    .map((it) => `/${stepOf(it)}`)
    .join("");

/** @type {WeakMap<PageNode, Map<string, PageNode>>} */
const childrenByStep = new WeakMap();

/** @param {Tree} tree @param {string} path */
export function nodeAt(tree, path) {
  /** @type {PageNode | undefined} */
  let node = tree.root;
  for (const step of path.split("/").slice(2)) {
    if (!node) break;
    if (!childrenByStep.has(node))
      childrenByStep.set(node, new Map(node.children.map((it) => [stepOf(it), it])));
    node = childrenByStep.get(node)?.get(step);
  }
  return node;
}

/** @param {PageNode} node */
export const ownText = (node) => node.text.replace(/\s+/g, " ").trim();
