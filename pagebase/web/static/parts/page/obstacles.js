// Clears away what would keep a reader from a page's content, since no script can.
import { ownText } from "./nodes.js";

/** @import { Drawn, Shown } from "./inert.js" */
/** @import { PageNode, Tree } from "./nodes.js" */

const SPOTS = [0.1, 0.5, 0.9];
const NOTICE = /cookie|consent|gdpr|onetrust|modal|popup|overlay|backdrop|loader|loading/i;
const MOST_COVERS = 10;
const TALLEST_MENUS = 160;

/** Hides the splash screens and cookie notices that lie over the page. @param {Document} target */
export function uncover(target) {
  const [view, body] = [target.defaultView, target.querySelector("body")];
  if (!view || !body) return;
  if (view.getComputedStyle(body).display === "none") body.style.setProperty("display", "block", "important");
  const whole = body.textContent.length;

  /** @param {Element} element */
  const isCover = (element) => {
    if (view.getComputedStyle(element).position !== "fixed") return false;
    if (element.querySelector("h1, main") || element.textContent.length * 2 > whole) return false;
    const { width, height } = element.getBoundingClientRect();
    const isLarge = width * height * 2 > view.innerWidth * view.innerHeight;
    return (
      isLarge ||
      /cookie/i.test(element.textContent) ||
      NOTICE.test(`${element.id} ${element.getAttribute("class")}`)
    );
  };
  for (const across of SPOTS) {
    for (const down of SPOTS) {
      for (let n = 0; n < MOST_COVERS; n++) {
        let element = target.elementFromPoint(across * view.innerWidth, down * view.innerHeight);
        while (element && !isCover(element)) element = element.parentElement;
        if (!element) break;
        element.setAttribute("data-pb-cover", "");
      }
    }
  }
}

/**
 * Without its style sheets, a page starts with screens of open menus. Each tall block above its
 * title gets a small box of its own, which scrolls.
 * @param {Shown} title
 */
export function foldMenus(title) {
  const { top } = title.getBoundingClientRect();
  const tall = [];
  for (let line = /** @type {Element | null} */ (title); line; line = line.parentElement) {
    for (let block = line.previousElementSibling; block; block = block.previousElementSibling) {
      const box = block.getBoundingClientRect();
      // A column beside the title is in nobody's way.
      if (Math.max(box.height, block.scrollHeight) > TALLEST_MENUS && box.bottom <= top) tall.push(block);
    }
  }
  for (const block of tall) block.setAttribute("data-pb-menus", "");
}

/** The heading that is most like the page's title, or else a text that has most of it. @param {Tree} tree @param {Drawn} elements */
export function titleOf({ nodes }, elements) {
  const title = nodes.find((it) => it.name === "title")?.text.replace(/\s+/g, " ") ?? "";
  const words = new Set(title.split(" "));
  /** @param {Shown} heading */
  const likeness = (heading) => heading.textContent.split(/\s+/).filter((it) => it && words.has(it)).length;
  /** @param {(node: PageNode) => boolean} test */
  const shown = (test) =>
    nodes
      .flatMap((it) => (it.name && test(it) && elements.get(it)) || [])
      .filter((it) => it.textContent.trim() && it.checkVisibility());
  return (
    shown((it) => it.name === "h1").sort((a, b) => likeness(b) - likeness(a))[0] ??
    shown(
      (it) => it.name !== "a" && ownText(it).length * 3 > title.length && title.includes(ownText(it)),
    )[0] ??
    shown((it) => it.name === "main")[0]
  );
}
