// What a page's markup says about its lists, before any rule is learned.
import { lineOf } from "../../parts/page/nodes.js";

/** @import { PageNode } from "../../parts/page/nodes.js" */

const FEWEST_ITEMS = 3;

/** @param {PageNode} node */
const kindOf = ({ name, position, attributes }) =>
  `${name} ${name === "td" ? position : ""} ${attributes.class?.trim().split(/\s+/)[0].replace(/\d+/g, "") ?? ""}`;

/** The elements of its kind that lie below the same names, itself among them. @param {PageNode} node */
function alike(node) {
  const [root, ...line] = lineOf(node);
  let found = [root];
  for (const { name } of line)
    found = found.flatMap((it) => it.children.filter((child) => child.name === name));
  return found.filter((it) => kindOf(it) === kindOf(node));
}

/** How many ancestors they share. @param {PageNode} one @param {PageNode} other */
function nearness(one, other) {
  const line = new Set(lineOf(one));
  return lineOf(other).filter((it) => line.has(it)).length;
}

/** How many items the list has in which it lies, each with an element like it. Or 0. @param {PageNode} node */
export function listSize(node) {
  const line = lineOf(node);
  // In a table of labels and values, each row is a field of its own.
  const row = line.findLast((it) => it.name === "tr");
  if (node.name === "dd" || row?.children.length === 2) return 0;
  if (node.name === "p" && !node.attributes.class) return 0; // Running text.
  const lines = alike(node).map(lineOf);
  const sizes = line.map((item, depth) => {
    const siblings = lines.map((it) => it[depth]).filter((it) => it.parent === item.parent);
    const isItem = item.attributes.class || ["li", "tr", "article"].includes(item.name) || item !== node;
    return isItem ? new Set(siblings.filter((it) => kindOf(it) === kindOf(item))).size : 0;
  });
  const size = Math.max(...sizes);
  return size >= FEWEST_ITEMS ? size : 0;
}

/** Whether the list item of the one also holds the other. @param {PageNode} one @param {PageNode} other */
export function shareItem(one, other) {
  const [all, shared] = [alike(one), nearness(one, other)];
  const within = all.filter((it) => nearness(it, one) >= shared);
  return all.length === 1 || within.length * 2 <= all.length;
}

/**
 * Whether the right element shows that an earlier mark is wrong: it is in that mark's item, or has
 * its like there. If not, the two items just differ, and both marks teach something.
 * @param {PageNode} right @param {PageNode} marked
 */
export const contradicts = (right, marked) => shareItem(marked, right) || hasLikeNear(right, marked);

/** Whether they surely lie in two items. An item may also be a run of siblings. @param {PageNode} one @param {PageNode} other */
export const areApart = (one, other) => !shareItem(one, other) && hasLikeNear(one, other);

/** Whether an element like the one is nearer to the other than it is itself. @param {PageNode} one @param {PageNode} other */
function hasLikeNear(one, other) {
  const own = nearness(one, other);
  return alike(one).some((it) => it !== other && nearness(it, other) > own);
}

/** The one that is nearest in the tree. @template {{ node: PageNode }} T @param {T[]} places @param {PageNode} node @returns {T | undefined} */
export const nearest = (places, node) =>
  places.map((place) => ({ place, near: nearness(place.node, node) })).sort((a, b) => b.near - a.near)[0]
    ?.place;
