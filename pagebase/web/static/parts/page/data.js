// Draws a page that is data and not HTML: CSV as a table, and JSON or XML as an outline.

/** @import { PageNode, Tree } from "./nodes.js" */
/** @import { Drawn } from "./inert.js" */

/** @param {Tree} tree @param {Document} target */
export function drawData(tree, target) {
  /** @type {Drawn} */
  const elements = new Map();
  const isTable = tree.kind === "csv" && tree.root.name === "csv";
  for (const node of tree.nodes) {
    const parent = elements.get(node.parent);
    if (!node.name) {
      parent?.append(node.text);
      continue;
    }
    const tag = !isTable ? "div" : !node.parent ? "table" : node.parent === tree.root ? "tr" : "td";
    const made = target.createElement(tag);
    if (!isTable) made.setAttribute("data-pb-tag", labelOf(node, tree.kind));
    if (tree.kind === "json" && node.attributes.kind === "null") made.setAttribute("data-pb-null", "");
    elements.set(node, made);
    parent?.append(made);
  }
  if (isTable) alignColumns(tree.root, elements, target);
  target.documentElement.replaceWith(target.createElement("html"));
  target.documentElement.appendChild(target.createElement("body")).append(elements.get(tree.root) ?? "");
  return elements;
}

/** @param {PageNode} node @param {string} kind */
function labelOf({ name, attributes }, kind) {
  if (kind === "json") return `${name}:`;
  return [name, ...Object.entries(attributes).map(([key, value]) => `${key}="${value}"`)].join(" ");
}

/** Adds the header, and the cells that a row lacks. @param {PageNode} root @param {Drawn} elements @param {Document} target */
function alignColumns(root, elements, target) {
  /** @param {PageNode} cell */
  const columnOf = (cell) => (cell.position > 1 ? `${cell.name} ${cell.position}` : cell.name);
  const columns = [...new Set(root.children.flatMap((row) => row.children.map(columnOf)))];
  for (const row of root.children) {
    const cells = new Map(row.children.map((it) => [columnOf(it), elements.get(it)]));
    elements.get(row)?.replaceChildren(...columns.map((it) => cells.get(it) ?? target.createElement("td")));
  }
  const header = target.createElement("tr");
  for (const name of columns) header.appendChild(target.createElement("th")).append(name);
  elements.get(root)?.prepend(header);
}
