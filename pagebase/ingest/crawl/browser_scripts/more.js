// Asks a page for more, and tells whether it came. It runs in a world of its own, which the page's
// scripts cannot reach, and which keeps these variables from one call to the next.

/** @type {WeakSet<Element>} */
const met = new WeakSet();
/** @type {Set<string>} */
const contents = new Set();
/** @type {WeakMap<Element, string | null>} The label of each control when it was first clicked. */
const labels = new WeakMap();
/** @type {WeakSet<Element>} The controls whose last click brought nothing. */
let spent = new WeakSet();
/** @type {Element?} */
let lastClicked = null;
let mostShown = 0;
const BETWEEN_SOURCES = /\s+[\d.]+[wx]\s*,?\s*|,\s+/;

/** @type {(tree: Document | ShadowRoot) => Element[]} */
function elementsIn(tree) {
  return [...tree.querySelectorAll("*")].flatMap((element) => {
    const inner = element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument;
    return inner ? [element, ...elementsIn(inner)] : element;
  });
}

/** @type {(element: Element) => string} Its own text, or the address of its picture. */
function contentOf(element) {
  if (element.localName === "img") return element.getAttribute("src") ?? "";
  let text = "";
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === Node.TEXT_NODE) text += node.nodeValue;
  }
  return text.trim();
}

/**
 * `isNew` is whether it shows more than at any earlier call. A text that merely changes, as a
 * clock's does, is not more. `dropped` counts the contents that it has shown and no longer holds.
 */
export function survey() {
  const elements = elementsIn(document);
  const held = new Set();
  let [shown, isNew] = [0, false];
  for (const element of elements) {
    const content = contentOf(element);
    if (content) held.add(content);
    if (!content || !element.checkVisibility()) continue;
    shown++;
    if (met.has(element)) continue;
    met.add(element);
    isNew ||= !contents.has(content);
    contents.add(content);
  }
  isNew ||= shown > mostShown;
  mostShown = Math.max(mostShown, shown);
  if (isNew) [spent, lastClicked] = [new WeakSet(), null];
  const dropped = [...contents].filter((content) => !held.has(content)).length;
  return { isNew, shown, dropped, elements: elements.length };
}

/** Scrolls the page, and each box in it that scrolls, to its end, a screen at a time. */
export async function scrollDown() {
  const MOST_STEPS = 30;
  const scrollers = elementsIn(document).filter(
    (element) =>
      element === element.ownerDocument.scrollingElement ||
      (element.scrollHeight > element.clientHeight &&
        /auto|scroll/.test(getComputedStyle(element).overflowY)),
  );
  const ends = scrollers.map((it) => it.scrollHeight - it.clientHeight);
  const painted = () =>
    new Promise((done) => {
      requestAnimationFrame(() => setTimeout(done));
      setTimeout(done, 500);
    });
  // A page that is at its end already has to leave it, to arrive there again.
  scrollers.forEach((it, place) => {
    if (it.scrollTop >= ends[place] - 1) it.scrollBy({ top: -innerHeight, behavior: "instant" });
  });
  await painted();
  for (let left = MOST_STEPS; left > 0; left--) {
    const moved = scrollers.filter((it, place) => {
      const from = it.scrollTop;
      const step = Math.max(it.clientHeight, (ends[place] - from) / left);
      it.scrollTo({ top: Math.min(ends[place], from + step), behavior: "instant" });
      return it.scrollTop !== from;
    });
    if (!moved.length) break;
    await painted();
  }
  // A page that fits the window cannot scroll, but may be listening.
  if (!scrollY) document.dispatchEvent(new Event("scroll", { bubbles: true }));
}

/** Puts the boxes that scroll back to their start. */
export function scrollBack() {
  for (const element of elementsIn(document)) {
    if (element.scrollTop) element.scrollTo({ top: 0, behavior: "instant" });
  }
}

/** @type {(path: string) => HTMLElement[]} */
function matchesOf(path) {
  const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, place) => found.snapshotItem(place))
    .map((node) => (node instanceof Attr ? node.ownerElement : node))
    .map((node) => (node instanceof HTMLElement ? node : node?.parentElement))
    .filter((node) => node instanceof HTMLElement);
}

/**
 * The controls that may bring more, those that were never clicked first. One that now says
 * something else, apart from numbers, would hide again what it has shown.
 * @type {(path: string) => HTMLElement[]}
 */
function controlsAt(path) {
  const usable = matchesOf(path).filter(
    (it) =>
      it.checkVisibility({ visibilityProperty: true }) &&
      !it.matches(":disabled, [aria-disabled=true], [aria-expanded=true], [open] > summary") &&
      !spent.has(it) &&
      it !== lastClicked,
  );
  const again = usable.filter((it) => labels.get(it) === labelOf(it));
  return [...usable.filter((it) => !labels.has(it)), ...again];
}

/** @type {(element: Element) => string} */
function labelOf(element) {
  return (element.textContent ?? "").replace(/[\d\s.,]+/g, "");
}

/** @type {(path: string) => boolean} */
export function canClick(path) {
  return controlsAt(path).length > 0;
}

/** @type {(path: string) => boolean} */
export function click(path) {
  const [control] = controlsAt(path);
  if (!control) return false;
  if (lastClicked) spent.add(lastClicked);
  if (!labels.has(control)) labels.set(control, labelOf(control));
  lastClicked = control;
  control.click();
  return true;
}

/** @type {(path: string) => boolean} */
export function isFound(path) {
  const found = () => document.evaluate(path, document, null, XPathResult.BOOLEAN_TYPE);
  return document.readyState !== "loading" && found().booleanValue;
}

/** The addresses that pictures without a given size may have. Null until the page is parsed. */
export function unsizedPictures() {
  if (document.readyState === "loading") return null;
  const pictures = elementsIn(document).filter(
    (it) =>
      it.localName === "img" &&
      !(it.hasAttribute("width") && it.hasAttribute("height")) &&
      it.checkVisibility(),
  );
  return pictures.flatMap((picture) => {
    const parent = picture.parentElement;
    const texts = (parent?.localName === "picture" ? [...parent.children] : [picture])
      .flatMap((it) => [...it.attributes])
      .filter(({ name, value }) => /src|lazy|original/.test(name) && !value.startsWith("data:"))
      .flatMap(({ name, value }) => (name.endsWith("set") ? value.split(BETWEEN_SOURCES) : value));
    return texts.flatMap((text) => URL.parse(text, picture.baseURI)?.href.split("#")[0] ?? []);
  });
}

export function isLoaded() {
  return document.readyState === "complete";
}
