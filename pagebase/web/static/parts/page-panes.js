// A page beside its tree, with one cursor in both, and the path to it below.
import { button, checkbox, fill, h } from "./dom.js";
import { nodeTree } from "./node-tree.js";
import { lineOf, ownText, pathOf } from "./nodes.js";
import { pageFrame } from "./page-frame.js";
import { cut } from "./words.js";

const CODE = ["script", "style"];

export function pagePanes(onpick = () => {}) {
  const frame = pageFrame((node, words) => pick(node, words));
  const tree = nodeTree({ onmove: (node) => (follow(node), frame.reveal(node)), onpick });
  const path = h("div", { class: "path grow", role: "group", "aria-label": "Path" });
  const attributes = h("dl", { class: "attributes" });
  const finder = h("input", {
    type: "search", placeholder: "Find in the page", "aria-label": "Find in the page",
    title: "Enter finds the next, and ↓ goes to it in the tree",
    oninput: () => find(0),
    onkeydown(event) {
      if (event.key === "Enter") find(found + (event.shiftKey ? -1 : 1));
      if (event.key === "ArrowDown") tree.element.focus();
    },
  });
  const tally = h("small", { role: "status" });
  const styled = checkbox("Styles", {
    checked: true,
    title: "Turn the page's own styles off to see what they hide or cover",
    onchange: () => draw().then(() => frame.highlight(colours)),
  });
  const draw = () => frame.show(shown, { isStyled: styled.control.checked });
  let shown, found, colours;

  function find(index) {
    const words = finder.value.trim().toLowerCase();
    const holds = (node) => node.name && !CODE.includes(node.name) && ownText(node).toLowerCase().includes(words);
    const matches = words ? shown.nodes.filter(holds) : [];
    found = (index + matches.length) % matches.length || 0;
    fill(tally, words && (matches.length ? `${found + 1} of ${matches.length}` : "none"));
    if (!matches.length) return;
    tree.choose(matches[found]);
    follow(matches[found]);
    frame.reveal(matches[found]);
  }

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
      h("div", { class: "column" }, frame.element, h("div", { class: "foot row" }, path, styled)),
      h("div", { class: "column" }, h("div", { class: "finder row" }, finder, tally), tree.element, attributes)),
    reveal(node) {
      if (!node) return;
      tree.choose(node);
      frame.reveal(node);
    },
    focusTree: () => tree.element.focus(),
    unpick: () => frame.choose(),
    async show(page) {
      [shown, colours, finder.value] = [page, new Map(), ""];
      await draw();
      tree.show(page);
      for (const each of [path, attributes, tally]) fill(each);
      // Without its style sheets, a page often starts with screens of menus.
      frame.reveal(page.nodes.findLast((it) => it.name === "main") ?? page.nodes.find((it) => it.name === "h1" && ownText(it)));
    },
    highlight(given) {
      colours = given;
      frame.highlight(colours);
      tree.highlight(colours);
    },
  };
}
