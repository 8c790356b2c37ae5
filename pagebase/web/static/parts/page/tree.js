// A page's elements as a tree for the mouse and the keyboard. Only opened branches are drawn, and of
// a long branch only its start and the stretch around the cursor.
import { h, useEffect, useId, useRef, useState } from "../../core/preact.js";
import { cut, number } from "../../core/words.js";
import { lineOf, ownText } from "./nodes.js";

/** @import { PageNode, Tree } from "./nodes.js" */

const STRETCH = 200;

/**
 * `onMove` follows the cursor, and `onPick` is a click or Enter. It takes the focus whenever
 * `focusRequest` changes.
 * @param {{ tree: Tree, chosen?: PageNode, colours?: Map<PageNode, string>, focusRequest: number, onMove: (node: PageNode) => void, onPick: (node: PageNode) => void }} props
 */
export function NodeTree({ tree, chosen, colours, focusRequest, onMove, onPick }) {
  const body = tree.root.children.find((it) => it.name === "body") ?? tree.root;
  const cursor = chosen ?? body;
  const line = new Set(lineOf(cursor));
  const [opened, setOpened] = useState(() => openAtFirst(body));
  const list = useRef(/** @type {HTMLDivElement | null} */ (null));
  const id = useId();
  const firstRequest = useRef(focusRequest).current;
  useEffect(() => void (focusRequest !== firstRequest && list.current?.focus()), [focusRequest]);
  useEffect(() => {
    setOpened((before) => new Set([...before, ...lineOf(cursor.parent)]));
    list.current
      ?.querySelector("[aria-selected=true] .tag")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [cursor]);

  /** @param {PageNode} node */
  const isOpen = (node) =>
    node.children.length > 0 && (opened.has(node) || (line.has(node) && node !== cursor));
  /** @param {PageNode} node @returns {PageNode} */
  const lastShown = (node) => (isOpen(node) ? lastShown(node.children[node.children.length - 1]) : node);

  /** @param {PageNode} node @param {boolean} open @returns {undefined} */
  function setOpen(node, open) {
    setOpened(new Set(open ? [...opened, node] : [...opened].filter((it) => it !== node)));
    if (!open && line.has(node)) onMove(node);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const above = sibling(cursor, -1);
    const action = {
      ArrowDown: () =>
        isOpen(cursor) ? cursor.children[0] : [...line].map((it) => sibling(it, 1)).findLast(Boolean),
      ArrowUp: () => (above ? lastShown(above) : cursor.parent),
      ArrowRight: () => (isOpen(cursor) ? cursor.children[0] : setOpen(cursor, true)),
      ArrowLeft: () => (isOpen(cursor) ? setOpen(cursor, false) : cursor.parent),
      Home: () => tree.root,
      End: () => lastShown(tree.root),
      Enter: () => void onPick(cursor),
    }[event.key];
    if (!action || event.altKey) return;
    event.preventDefault();
    const next = action();
    if (next) onMove(next);
  }

  /** @type {Children[]} */
  const rows = [];
  /** @param {PageNode} node @param {number} level */
  function draw(node, level) {
    rows.push(
      h(
        "div",
        {
          key: node.order,
          id: `${id}-${node.order}`,
          role: "treeitem",
          "aria-level": level,
          "aria-selected": node === cursor,
          "aria-expanded": node.children.length ? isOpen(node) : undefined,
          style: { "--level": level, "--colour": colours?.get(node) },
          onClick: (event) =>
            /** @type {Element} */ (event.target).matches(".twisty")
              ? setOpen(node, !isOpen(node))
              : onPick(node),
        },
        label(node),
      ),
    );
    for (let start = 0; isOpen(node) && start < node.children.length; start += STRETCH) {
      const stretch = node.children.slice(start, start + STRETCH);
      if (start === 0 || stretch.some((it) => line.has(it))) {
        for (const child of stretch) draw(child, level + 1);
      } else {
        const folded = {
          key: -stretch[0].order,
          class: "names",
          style: { "--level": level + 2 },
          onClick: () => onMove(stretch[0]),
        };
        rows.push(h("div", folded, `… ${number(start + 1)} to ${number(start + stretch.length)}`));
      }
    }
  }
  draw(tree.root, 1);
  return h(
    "div",
    {
      ref: list,
      role: "tree",
      class: "tree scroll grow",
      tabIndex: 0,
      "aria-label": "Nodes",
      "aria-activedescendant": `${id}-${cursor.order}`,
      onKeyDown,
    },
    rows,
  );
}

/** @param {PageNode} node @param {number} step */
const sibling = (node, step) => node.parent?.children[node.parent.children.indexOf(node) + step];

/** Down to the first element with more than one child. @param {PageNode} start */
function openAtFirst(start) {
  let node = start;
  while (node.children.length === 1) [node] = node.children;
  return new Set(lineOf(node));
}

/** @param {PageNode} node */
function label(node) {
  const { id, class: classes } = node.attributes;
  return [
    h("span", { class: "twisty" }),
    h("span", { class: "tag" }, node.name),
    id && h("span", { class: "names" }, `#${id}`),
    classes?.trim() && h("span", { class: "names" }, cut(`.${classes.trim().split(/\s+/).join(".")}`, 40)),
    h("span", { class: "text" }, cut(ownText(node), 80)),
  ];
}
