// A stored page as it looks, in a sandbox. It is never parsed again, so each element on the screen
// stands for exactly one stored node.
import { h } from "./dom.js";
import { rebuild } from "./inert.js";

const MARGIN = 40;

// Other files of a site are not stored, so a page gets plain defaults below its own styles.
// Many pages hide their body until a script has run.
const STYLE = `
  :where(html) { font: 14px/1.45 Arial, sans-serif; color: #1c2330; background: #fff; }
  :where(body) { margin: 16px 20px; }
  :where(h1, h2, h3) { line-height: 1.2; }
  :where(td, th) { padding: 2px 8px; }
  :where(img) { max-width: 100%; color: #667085; font-size: 12px; }
  :where(svg:not([width])) { max-width: 2em; max-height: 2em; }
  :where(a[href]) { color: #2457c5; }
  :where(nav, header, footer, [role=navigation]) :where(li) { display: inline-block; margin-right: 1em; }
  :where(pre) { overflow: auto; }
  html, body { display: block !important; visibility: visible !important; opacity: 1 !important; overflow: visible !important; }
  * { cursor: crosshair !important; user-select: text !important; animation: none !important; }
  [data-pb-tag] { margin-left: 16px; }
  [data-pb-tag]::before { content: attr(data-pb-tag); margin-right: 8px; color: #7a3fb0; font: 12px monospace; }
  [data-pb-hover] { outline: 1px dashed #2457c5 !important; }
  [data-pb-colour] {
    background-color: color-mix(in srgb, var(--pb-colour) 18%, transparent) !important;
    outline: 2px solid var(--pb-colour) !important; border-radius: 2px;
  }
  [data-pb-chosen] { outline: 2px solid #1c2330 !important; outline-offset: 1px; }`;

/** `onpick(node, words)` also gets the text that was selected by dragging, if any. */
export function pageFrame(onpick) {
  const element = h("iframe", {
    src: "static/frame.html", sandbox: "allow-same-origin", title: "The stored page", tabindex: -1, class: "grow",
  });
  const loaded = new Promise((resolve) => element.addEventListener("load", resolve)).then(listen);
  let elements = new Map();
  let nodes = new Map();
  const flagged = { hover: [], chosen: [], colour: [] };

  function flag(name, marked) {
    for (const each of flagged[name]) each.removeAttribute(`data-pb-${name}`);
    flagged[name] = marked.filter(Boolean);
    for (const each of flagged[name]) each.setAttribute(`data-pb-${name}`, "");
  }

  function listen() {
    const target = element.contentDocument;
    const sheet = new element.contentWindow.CSSStyleSheet();
    sheet.replaceSync(STYLE);
    target.adoptedStyleSheets = [sheet];
    target.addEventListener("mouseover", (event) => flag("hover", [event.target]));
    element.addEventListener("mouseleave", () => flag("hover", []));
    for (const type of ["auxclick", "dragstart"]) {
      target.addEventListener(type, (event) => event.preventDefault());
    }
    target.addEventListener("click", (event) => {
      event.preventDefault();
      const node = nodes.get(event.target);
      if (node) onpick(node, target.getSelection().toString().trim());
    });
    return target;
  }

  /** Scrolls only if the node's start is out of sight. */
  function reveal(node) {
    const box = elements.get(node)?.getClientRects()[0];
    if (!box || (box.top >= 0 && box.top < element.clientHeight - MARGIN)) return;
    elements.get(node).scrollIntoView({ block: "start" });
    if (elements.get(node).getBoundingClientRect().top < MARGIN) element.contentWindow.scrollBy(0, -MARGIN);
  }

  return {
    element,
    reveal,
    async show(page, { isStyled }) {
      elements = rebuild(page, await loaded, isStyled);
      nodes = new Map([...elements].map(([node, made]) => [made, node]));
      element.contentWindow.scrollTo(0, 0);
    },
    choose: (node) => flag("chosen", [elements.get(node)]),
    /** `colours` maps nodes to CSS colours. */
    highlight(colours) {
      flag("colour", [...colours.keys()].map((node) => elements.get(node)));
      for (const [node, colour] of colours) elements.get(node)?.style.setProperty("--pb-colour", colour);
    },
  };
}
