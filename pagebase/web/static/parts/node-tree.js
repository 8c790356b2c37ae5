// A page's elements as a tree for the mouse and the keyboard. Only opened branches are in the DOM,
// and of a long branch only the stretches that the cursor has come near.
import { fill, h } from "./dom.js";
import { lineOf, ownText } from "./nodes.js";
import { cut, number } from "./words.js";

const STRETCH = 200;

let serial = 0;

/** `onmove(node)` follows the cursor; `onpick(node)` is a click or Enter. */
export function nodeTree({ onmove, onpick }) {
  const element = h("ul", { role: "tree", class: "tree scroll grow", tabindex: 0, "aria-label": "Nodes", onkeydown });
  let items, root, cursor;
  let colours = new Map();
  const folded = new WeakMap();

  function item(node) {
    const { id, class: classes } = node.attributes;
    const twisty = h("span", {
      class: "twisty",
      onclick(event) {
        event.stopPropagation();
        setOpen(node, !isOpen(node));
      },
    });
    const label = h("div", { id: `node-${++serial}-label`, onclick: () => (move(node), onpick(node)) },
      twisty,
      h("span", { class: "tag" }, node.name),
      id && h("span", { class: "names" }, `#${id}`),
      classes?.trim() && h("span", { class: "names" }, cut(`.${classes.trim().split(/\s+/).join(".")}`, 40)),
      h("span", { class: "text" }, cut(ownText(node), 80)));
    const made = h("li", {
      role: "treeitem", id: `node-${serial}`, "aria-labelledby": label.id,
      "aria-expanded": node.children.length > 0 && "false",
    }, label);
    items.set(node, made);
    paint(node);
    return made;
  }

  const isOpen = (node) => items.get(node)?.ariaExpanded === "true";
  const paint = (node) => items.get(node)?.firstChild.style.setProperty("--colour", colours.get(node) ?? "");

  /** Stands in for these siblings until it is clicked, or the cursor reaches one of them. */
  function stretch(nodes, start) {
    const made = h("li", { role: "none" },
      h("div", { class: "names", onclick: () => move(nodes[0]) }, `… ${number(start + 1)} to ${number(start + nodes.length)}`));
    const replace = () => made.replaceWith(...nodes.map(item));
    for (const node of nodes) folded.set(node, replace);
    return made;
  }

  const unfold = (node) => items.has(node) || folded.get(node)();

  function setOpen(node, open) {
    if (!node.children.length) return;
    const made = items.get(node);
    made.ariaExpanded = open;
    if (open && !made.children[1]) {
      const starts = node.children.map((_, i) => i).filter((i) => i % STRETCH === 0);
      made.append(h("ul", { role: "group" }, starts.map((start) => stretch(node.children.slice(start, start + STRETCH), start))));
      unfold(node.children[0]);
    }
    if (!open && cursor !== node && lineOf(cursor).includes(node)) move(node);
  }

  function choose(node) {
    for (const each of lineOf(node)) {
      unfold(each);
      if (each !== node) setOpen(each, true);
    }
    items.get(cursor)?.removeAttribute("aria-selected");
    cursor = node;
    items.get(node).ariaSelected = true;
    element.setAttribute("aria-activedescendant", items.get(node).id);
    items.get(node).querySelector(".tag").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function move(node) {
    choose(node);
    onmove(node);
  }

  const sibling = (node, step) => node.parent?.children[node.parent.children.indexOf(node) + step];
  const lastShown = (node) => (isOpen(node) ? lastShown(node.children.at(-1)) : node);

  function below(node) {
    if (isOpen(node)) return node.children[0];
    return lineOf(node).reverse().map((it) => sibling(it, 1)).find(Boolean);
  }

  function onkeydown(event) {
    const action = {
      ArrowDown: () => below(cursor),
      ArrowUp: () => (sibling(cursor, -1) ? lastShown(sibling(cursor, -1)) : cursor.parent),
      ArrowRight: () => (isOpen(cursor) ? cursor.children[0] : setOpen(cursor, true)),
      ArrowLeft: () => (isOpen(cursor) ? setOpen(cursor, false) : cursor.parent),
      Home: () => root,
      End: () => lastShown(root),
      Enter: () => void onpick(cursor),
    }[event.key];
    if (!action || !cursor || event.altKey) return;
    event.preventDefault();
    const next = action();
    if (next) move(next);
  }

  return {
    element,
    choose,
    show(page) {
      [items, root, cursor, colours] = [new Map(), page.root, undefined, new Map()];
      fill(element, item(root));
      let start = root.children.find((it) => it.name === "body") ?? root;
      choose(start);
      for (; start; start = start.children.length === 1 && start.children[0]) setOpen(start, true);
    },
    highlight(given) {
      const before = colours;
      colours = given;
      for (const node of [...before.keys(), ...given.keys()]) paint(node);
    },
  };
}
