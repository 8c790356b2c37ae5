// A page beside its tree, with one cursor in both, and the path to it below.
import { button, fill, h } from "./dom.js";
import { nodeTree } from "./node-tree.js";
import { lineOf, pathOf } from "./nodes.js";
import { pageFrame } from "./page-frame.js";
import { cut } from "./words.js";

export function pagePanes(onpick = () => {}) {
  const frame = pageFrame((node, words) => pick(node, words));
  const tree = nodeTree({ onmove: (node) => (follow(node), frame.reveal(node)), onpick });
  const path = h("div", { class: "path", role: "group", "aria-label": "Path" });
  const attributes = h("dl", { class: "attributes" });

  function follow(node) {
    frame.choose(node);
    const step = (it) =>
      button(`/${it.name}${it.position > 1 ? `[${it.position}]` : ""}`, () => pick(it), { tabindex: -1 });
    fill(path, lineOf(node).map(step));
    path.title = pathOf(node);
    path.scrollLeft = path.scrollWidth;
    const pair = ([name, value]) => [h("dt", {}, `@${name}`), h("dd", {}, cut(value, 300))];
    fill(attributes, Object.entries(node.attributes).map(pair));
  }

  function pick(node, words) {
    tree.choose(node);
    follow(node);
    return onpick(node, words);
  }

  return {
    element: h("div", { class: "panes grow" },
      h("div", { class: "column" }, frame.element, path),
      h("div", { class: "column" }, tree.element, attributes)),
    reveal: frame.reveal,
    focusTree: () => tree.element.focus(),
    unpick: () => frame.choose(),
    async show(page) {
      await frame.show(page);
      tree.show(page);
      fill(path);
      fill(attributes);
    },
    highlight(colours) {
      frame.highlight(colours);
      tree.highlight(colours);
    },
  };
}
