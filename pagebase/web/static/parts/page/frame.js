// A stored page as it looks, in a sandbox. It is never parsed again, so each element on the screen
// stands for exactly one stored node.
import { h, useEffect, useMemo, useState } from "../../core/preact.js";
import { rebuild } from "./inert.js";

/** @import { PageNode, Tree } from "./nodes.js" */
/** @import { Shown } from "./inert.js" */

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

/**
 * `onPick` also gets the text that was selected by dragging, if any. `colours` maps nodes to CSS
 * colours. The frame scrolls to `revealed` whenever that is another object.
 * @param {{ tree: Tree, isStyled: boolean, chosen?: PageNode, revealed: { node?: PageNode }, colours?: Map<PageNode, string>, onPick: (node: PageNode, words: string) => void }} props
 */
export function PageFrame({ tree, isStyled, chosen, revealed, colours, onPick }) {
  const [target, setTarget] = useState(/** @type {Document | null} */ (null));
  const elements = useMemo(() => target && rebuild(tree, target, isStyled), [tree, target, isStyled]);
  const nodes = useMemo(() => new Map([...(elements ?? [])].map(([node, made]) => [made, node])), [elements]);

  useEffect(() => {
    /** @param {MouseEvent} event */
    function onClick(event) {
      const node = nodes.get(/** @type {Shown} */ (event.target));
      if (node) onPick(node, `${target?.getSelection()}`.trim());
    }
    target?.addEventListener("click", onClick);
    return () => target?.removeEventListener("click", onClick);
  });
  useEffect(() => flag("chosen", [elements?.get(chosen)]), [elements, chosen]);
  useEffect(() => {
    for (const [node, colour] of colours ?? []) elements?.get(node)?.style.setProperty("--pb-colour", colour);
    return flag(
      "colour",
      [...(colours?.keys() ?? [])].map((node) => elements?.get(node)),
    );
  }, [elements, colours]);
  useEffect(() => reveal(elements?.get(revealed.node)), [elements, revealed]);

  return h("iframe", {
    src: "static/frame.html",
    sandbox: "allow-same-origin",
    title: "The stored page",
    tabIndex: -1,
    class: "grow",
    onLoad: (event) => setTarget(prepare(event.currentTarget)),
  });
}

/** Gives the frame's document our styles, and stops what a click would do there. @param {HTMLIFrameElement} frame */
function prepare(frame) {
  const target = frame.contentDocument;
  if (!target?.defaultView) return null;
  const sheet = new target.defaultView.CSSStyleSheet();
  sheet.replaceSync(STYLE);
  target.adoptedStyleSheets = [sheet];
  let unflag = () => {};
  target.addEventListener("mouseover", (event) => {
    unflag = flag("hover", [/** @type {Shown} */ (event.target)]);
  });
  target.addEventListener("mouseout", () => unflag());
  for (const type of ["click", "auxclick", "dragstart"])
    target.addEventListener(type, (event) => event.preventDefault());
  return target;
}

/** Returns a function that takes the flag off again. @param {string} name @param {(Shown | undefined)[]} elements */
function flag(name, elements) {
  for (const each of elements) each?.setAttribute(`data-pb-${name}`, "");
  return () => {
    for (const each of elements) each?.removeAttribute(`data-pb-${name}`);
  };
}

/** Scrolls only if the element's start is out of sight. @param {Shown | undefined} element */
function reveal(element) {
  const [box, view] = [element?.getClientRects()[0], element?.ownerDocument.defaultView];
  if (!element || !box || !view || (box.top >= 0 && box.top < view.innerHeight - MARGIN)) return;
  element.scrollIntoView({ block: "start" });
  if (element.getBoundingClientRect().top < MARGIN) view.scrollBy(0, -MARGIN);
}
