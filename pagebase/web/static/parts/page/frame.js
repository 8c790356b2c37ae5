// A stored page as it looks, in a sandbox. It is never parsed again, so each element on the screen
// stands for exactly one stored node.
import { h, useEffect, useMemo, useState } from "../../core/preact.js";
import { drawData } from "./data.js";
import { rebuild } from "./inert.js";
import { foldMenus, titleOf, uncover } from "./obstacles.js";
import { ALWAYS, DATA, GUESSED, PDF, PLAIN } from "./styles.js";

/** @import { PageNode, Tree } from "./nodes.js" */
/** @import { Drawn, Shown } from "./inert.js" */

const MARGIN = 40;
const NARROW = 700;
const LEAST_ZOOM = 0.5;

/**
 * `onPick` also gets the text that was selected by dragging, if any. `colours` maps nodes to CSS
 * colours. The frame scrolls to `revealed` whenever that is another object.
 * @param {{ tree: Tree, isStyled: boolean, chosen?: PageNode, revealed: { node?: PageNode }, colours?: Map<PageNode, string>, onPick: (node: PageNode, words: string) => void }} props
 */
export function PageFrame({ tree, isStyled, chosen, revealed, colours, onPick }) {
  const [target, setTarget] = useState(/** @type {Document | null} */ (null));
  const elements = useMemo(() => target && draw(tree, target, isStyled), [tree, target, isStyled]);
  const nodes = useMemo(() => new Map([...(elements ?? [])].map(([node, made]) => [made, node])), [elements]);

  // Nothing has its place until the style sheets are there.
  const [laidOut, setLaidOut] = useState(/** @type {Drawn | null} */ (null));
  const isReady = Boolean(elements) && laidOut === elements;
  useEffect(() => {
    if (!elements || !target) return;
    let isCurrent = true;
    Promise.all([...elements.values()].map(loaded)).then(() => {
      if (!isCurrent) return;
      fit(target);
      uncover(target);
      const title = (!isStyled || tree.look.lacks_style_sheets) && titleOf(tree, elements);
      if (title && isStyled) foldMenus(title);
      if (title) reveal(title);
      setLaidOut(elements);
    });
    return () => {
      isCurrent = false;
    };
  }, [elements]);

  useEffect(() => {
    /** @param {MouseEvent} event */
    function onClick(event) {
      const node = nodes.get(meantBy(event));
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
  useEffect(
    () => void (isReady && revealed.node && reveal(elements?.get(revealed.node))),
    [isReady, revealed],
  );

  return h("iframe", {
    src: "static/frame.html",
    sandbox: "allow-same-origin",
    title: "The stored page",
    tabIndex: -1,
    class: "grow",
    "aria-busy": !isReady,
    onLoad: (event) => setTarget(prepare(event.currentTarget)),
  });
}

/** @param {Tree} tree @param {Document} target @param {boolean} isStyled */
function draw(tree, target, isStyled) {
  const isHtml = tree.kind === "html" || tree.kind === "pdf";
  const elements = isHtml ? rebuild(tree, target, isStyled) : drawData(tree, target);
  const isBare = tree.look.lacks_style_sheets;
  const added = [
    ALWAYS,
    !isHtml && DATA,
    tree.kind === "pdf" && PDF,
    isHtml && (isBare || !isStyled) && PLAIN,
    isBare && isStyled && GUESSED,
  ];
  const sheet = new (target.defaultView ?? window).CSSStyleSheet();
  sheet.replaceSync(added.filter(Boolean).join(""));
  target.adoptedStyleSheets = [sheet];
  for (const { shadowRoot } of elements.values()) if (shadowRoot) shadowRoot.adoptedStyleSheets = [sheet];
  return elements;
}

/** @param {Shown} element */
const loaded = (element) =>
  element.getAttribute("rel") === "stylesheet" &&
  new Promise((resolve) => {
    for (const type of ["load", "error"]) element.addEventListener(type, resolve);
  });

/** On a narrow screen, a page that is too wide shrinks, as in a phone's browser. @param {Document} target */
function fit({ documentElement: top }) {
  top.style.zoom = "";
  if (top.clientWidth > 0 && top.clientWidth < NARROW && top.scrollWidth > top.clientWidth)
    top.style.zoom = `${Math.max(LEAST_ZOOM, top.clientWidth / top.scrollWidth)}`;
}

/** Stops what a click would do in the frame's document. @param {HTMLIFrameElement} frame */
function prepare(frame) {
  const target = frame.contentDocument;
  if (!target?.defaultView) return null;
  target.defaultView.addEventListener("resize", () => fit(target));
  let unflag = () => {};
  target.addEventListener("mousemove", (event) => {
    unflag();
    unflag = flag("hover", [meantBy(event)]);
  });
  target.addEventListener("mouseout", () => unflag());
  for (const type of ["click", "auxclick", "dragstart", "submit"])
    target.addEventListener(type, (event) => event.preventDefault());
  target.addEventListener("click", (event) => {
    meantBy(event).closest("summary")?.parentElement?.toggleAttribute("open");
  });
  return target;
}

/** The element under the pointer, or the picture or text below it if it is an empty layer. @param {MouseEvent} event */
function meantBy(event) {
  const top = /** @type {Shown} */ (event.composedPath()[0]);
  if (top.matches("img, input, svg *") || top.textContent.trim()) return top;
  const root = /** @type {Document | ShadowRoot} */ (top.getRootNode());
  const below = root
    .elementsFromPoint(event.clientX, event.clientY)
    .find((it) => it.localName === "img" || (!it.contains(top) && it.textContent.trim()));
  return /** @type {Shown} */ (below ?? top);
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
  if (!element?.closest("summary")) element?.closest("details")?.setAttribute("open", "");
  const [box, view] = [element?.getClientRects()[0], element?.ownerDocument.defaultView];
  if (!element || !box || !view) return;
  if (box.top >= 0 && box.top < view.innerHeight - MARGIN && !element.closest("[data-pb-menus]")) return;
  element.scrollIntoView({ block: "start" });
  // A site's header may stay at the top.
  view.scrollBy(0, element.getBoundingClientRect().top - view.innerHeight / 4);
}
