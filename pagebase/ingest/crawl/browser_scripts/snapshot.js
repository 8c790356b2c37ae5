// Writes the page as HTML, and measures its elements. It runs in a world of its own, which the
// page's scripts cannot reach. Each element is marked with its number in the measurements.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Edges
 * @typedef {object} Surroundings What an element passes on to its children.
 * @property {Edges} clip The visible part of the page for children in the flow.
 * @property {Edges} absoluteClip The same for those with `position: absolute`.
 * @property {boolean} isGone Nothing below it can be seen.
 * @property {boolean} isUnseen
 * @property {boolean} isFixed
 * @property {boolean} isStruck
 * @property {number} x The place of the frame that it is in.
 * @property {number} y
 */

/** @param {string} mark The name of an attribute that no page has. */
export function snapshot(mark) {
  const [SHOWN, WITHIN_HIDDEN, UNSEEN, REMOVED] = [0, 1, 2, 3];
  const FAR = 1e7;
  const EVERYWHERE = { left: -FAR, top: -FAR, right: FAR, bottom: FAR };
  const OFF_THE_PAGE = -2000;
  const CANDIDATE = /(?<=^\s*|,\s+|\s[\d.]+[wx],)[^\s,]\S*/g;
  const PICTURES = "img, svg, video, canvas, iframe, input, object, embed";

  /** @type {Element[]} */
  const elements = [];
  /** @type {(number | boolean)[][]} */
  const boxes = [];
  /** @type {Map<string, number>} */
  const styles = new Map();
  /** @type {Map<Node, Surroundings>} */
  const known = new Map();
  /** @type {ShadowRoot[]} */
  const shadowRoots = [];
  /** @type {HTMLIFrameElement[]} */
  const frames = [];
  // Some pages hide their whole body until a script, which may have failed, shows it.
  const isVeiled = !!document.body && getComputedStyle(document.body).visibility !== "visible";

  /** @type {(one: Edges, other: Edges) => Edges} */
  const overlap = (one, other) => ({
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom),
  });

  /** @type {(edges: Edges) => number} */
  const thickness = (edges) => Math.min(edges.right - edges.left, edges.bottom - edges.top);

  /** @type {(element: Element, style: CSSStyleDeclaration, around: Surroundings) => Edges?} */
  function edgesOf(element, style, { x, y }) {
    /** @type {Element | Range} */
    let measured = element;
    if (style.display === "contents") {
      measured = element.ownerDocument.createRange();
      measured.selectNodeContents(element);
    }
    if (!measured.getClientRects().length) return null;
    const { left, top, right, bottom } = measured.getBoundingClientRect();
    return { left: left + x, top: top + y, right: right + x, bottom: bottom + y };
  }

  /**
   * Content that fades in when it is scrolled to is transparent too, but a reader will see it.
   * @type {(element: Element, style: CSSStyleDeclaration, floats: boolean) => boolean}
   */
  function staysTransparent(element, style, floats) {
    if (style.opacity !== "0") return false;
    const mayFadeIn =
      style.transitionDuration !== "0s" ||
      style.animationName !== "none" ||
      style.transform !== "none" ||
      /opacity/.test(element.getAttribute("style") ?? "");
    return floats || style.display === "inline" || !mayFadeIn;
  }

  /** @type {(style: CSSStyleDeclaration, edges: Edges, clip: Edges) => boolean} */
  function isPutAside(style, edges, clip) {
    const limit = clip.left === -FAR ? 0 : OFF_THE_PAGE;
    return (
      /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue("clip")) ||
      /^inset\((50|100)%\)$/.test(style.clipPath) ||
      style.transform.startsWith("matrix(0, 0, 0, 0,") ||
      (edges.left < 0 && edges.right <= limit) ||
      (edges.top < 0 && edges.bottom <= limit)
    );
  }

  /**
   * Pictures are not loaded, so an element that only a picture would hold open is flat.
   * @type {(element: Element, style: CSSStyleDeclaration) => boolean}
   */
  function awaitsPicture(element, style) {
    const isFree = String(element.computedStyleMap().get("height")) === "auto";
    return isFree && style.maxHeight === "none" && !!element.querySelector("img");
  }

  /** @type {(element: Element, style: CSSStyleDeclaration, edges: Edges) => Edges} */
  function ownClip(element, style, edges) {
    if (style.overflow === "visible" || (thickness(edges) <= 1 && awaitsPicture(element, style))) {
      return EVERYWHERE;
    }
    if (/^(inline|contents|table-row.*)$/.test(style.display)) return EVERYWHERE;
    const cutsAcross = style.overflowX !== "visible";
    // What scrolls up and down is read like the page itself.
    const cutsDown = /hidden|clip/.test(style.overflowY);
    return {
      left: cutsAcross ? edges.left : -FAR,
      right: cutsAcross ? edges.right : FAR,
      top: cutsDown ? edges.top : -FAR,
      bottom: cutsDown ? edges.bottom : FAR,
    };
  }

  /** @type {(style: CSSStyleDeclaration, isStruck: boolean) => number} */
  function styleNumber(style, isStruck) {
    const key = JSON.stringify([
      style.fontFamily,
      Math.round(parseFloat(style.fontSize) * 100) / 100 || 0,
      parseInt(style.fontWeight, 10) || 400,
      /italic|oblique/.test(style.fontStyle),
      isStruck,
      style.color,
      /^rgba\(.*, 0\)$/.test(style.backgroundColor) ? "" : style.backgroundColor,
      /^(inline|contents|ruby.*)$/.test(style.display),
      /[1-9]/.test(style.borderWidth),
    ]);
    if (!styles.has(key)) styles.set(key, styles.size);
    return styles.get(key) ?? 0;
  }

  /** @type {(element: Element, around: Surroundings) => Surroundings} */
  function measure(element, around) {
    const style = getComputedStyle(element);
    const isRoot = element.localName === "html" || element.localName === "body";
    const edges = edgesOf(element, style, around);
    const isFixed = style.position === "fixed";
    const floats = isFixed || style.position === "absolute";
    const outer = isFixed ? EVERYWHERE : floats ? around.absoluteClip : around.clip;
    const inner = edges && !isRoot ? ownClip(element, style, edges) : EVERYWHERE;
    const clip = overlap(outer, inner);

    const isRemoved = !isRoot && (style.display === "none" || element.localName === "noscript");
    const vanishes =
      !isRoot &&
      (staysTransparent(element, style, floats) || (floats && !!edges && isPutAside(style, edges, outer)));
    const isGone = around.isGone || isRemoved || vanishes;
    const isClipped = !!edges && thickness(overlap(edges, outer)) < Math.min(1, thickness(edges));
    const isCrushed = !isClipped && thickness(inner) <= 1;
    const isUnseen =
      isGone ||
      isCrushed ||
      (around.isUnseen && thickness(outer) <= 1) ||
      (!isVeiled && /hidden|collapse/.test(style.visibility)) ||
      (style.fontSize === "0px" && !element.matches(PICTURES));
    let hiding = isUnseen ? WITHIN_HIDDEN : SHOWN;
    if (isUnseen && (vanishes || !around.isUnseen)) hiding = UNSEEN;
    if (isRemoved) hiding = REMOVED;

    const isStruck = around.isStruck || style.textDecorationLine.includes("line-through");
    const { left, top, right, bottom } = edges ?? { left: 0, top: 0, right: 0, bottom: 0 };
    const isLaidOut = !!edges && (style.display === "contents" || element.checkVisibility());
    elements.push(element);
    boxes.push([
      ...[left, top, right - left, bottom - top].map(Math.round),
      isLaidOut && !isUnseen,
      isClipped,
      isFixed || around.isFixed,
      styleNumber(style, isStruck),
      hiding,
    ]);
    const holdsFloats = style.position !== "static" || style.transform !== "none";
    const absoluteClip = holdsFloats ? clip : around.absoluteClip;
    const fixed = isFixed || around.isFixed;
    return { ...around, clip, absoluteClip, isGone, isUnseen, isFixed: fixed, isStruck };
  }

  /** @type {(tree: Document | ShadowRoot, outside: Surroundings) => void} */
  function measureAll(tree, outside) {
    for (const element of tree.querySelectorAll("*")) {
      const parent = element.assignedSlot ?? element.parentElement;
      const own = measure(element, (parent && known.get(parent)) ?? outside);
      known.set(element, own);
      if (element.shadowRoot) {
        shadowRoots.push(element.shadowRoot);
        measureAll(element.shadowRoot, own);
      }
      const frame = /** @type {HTMLIFrameElement} */ (element);
      // Another origin's document is null.
      if (element.localName === "iframe" && frame.contentDocument?.body?.hasChildNodes()) {
        const { left, top } = frame.getBoundingClientRect();
        const [x, y] = [own.x + left + frame.clientLeft, own.y + top + frame.clientTop];
        frames.push(frame);
        frame.contentWindow?.scrollTo({ left: 0, top: 0, behavior: "instant" });
        measureAll(frame.contentDocument, { ...own, x, y, isGone: own.isUnseen });
      }
    }
  }

  /**
   * Its addresses will be read from the outer page, and its style sheets would apply to that.
   * @param {Document} framed
   */
  function fitIn(framed) {
    for (const element of framed.body.querySelectorAll("style, link")) element.remove();
    if (framed.baseURI === document.baseURI) return;
    /** @type {(address: string) => string} */
    const absolute = (address) => URL.parse(address, framed.baseURI)?.href ?? address;
    for (const name of ["href", "src", "action", "data-src", "srcset", "data-srcset"]) {
      for (const element of framed.body.querySelectorAll(`[${name}]:not(iframe, use)`)) {
        const value = element.getAttribute(name) ?? "";
        const isList = name.endsWith("srcset");
        element.setAttribute(name, isList ? value.replace(CANDIDATE, absolute) : absolute(value));
      }
    }
  }

  /** @type {(element: Element, name: string) => string} */
  function htmlOf(element, name) {
    const inert = new DOMParser().parseFromString("", "text/html").createElement(name);
    if (name === "html") {
      for (const attribute of element.attributes) {
        inert.setAttributeNode(/** @type {Attr} */ (attribute.cloneNode()));
      }
    } else {
      inert.setAttribute("src", element.ownerDocument.URL);
      inert.setAttribute(mark, element.getAttribute(mark) ?? "");
    }
    const end = `</${name}>`;
    return inert.outerHTML.slice(0, -end.length) + element.getHTML({ shadowRoots }) + end;
  }

  scrollTo({ left: 0, top: 0, behavior: "instant" });
  // So that a page measures the same at any moment.
  for (const animation of document.getAnimations()) {
    const ends = animation.playbackRate && animation.effect?.getComputedTiming().endTime;
    if (ends === Infinity) animation.cancel();
    else if (ends && animation.timeline === document.timeline) animation.finish();
  }
  const flags = { isGone: false, isUnseen: false, isFixed: false, isStruck: false };
  measureAll(document, { clip: EVERYWHERE, absoluteClip: EVERYWHERE, ...flags, x: 0, y: 0 });
  const showsNothing =
    // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts.
    !document.body?.innerText.trim() &&
    !document.querySelector("a[href], img, form, frame, iframe, meta[http-equiv=refresh i]");

  for (const [number, element] of elements.entries()) element.setAttribute(mark, String(number));
  // HTML cannot hold elements inside an iframe, so a frame's content follows it.
  const bodies = frames.map((frame, number) => {
    const framed = /** @type {Document} */ (frame.contentDocument);
    frame.after(document.createComment(`${mark} ${number}`));
    fitIn(framed);
    return framed.body;
  });
  const placeholder = new RegExp(`<!--${mark} (\\d+)-->`, "g");
  /** @type {(html: string) => string} */
  const withFrames = (html) =>
    html.replace(placeholder, (_, number) => withFrames(htmlOf(bodies[number], "frame-content")));
  const type = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  const html = type + withFrames(htmlOf(document.documentElement, "html"));
  const frameAddresses = [...document.querySelectorAll("frame")]
    .map((frame) => frame.src)
    .filter((address) => URL.parse(address)?.origin === location.origin);
  return JSON.stringify({
    html,
    boxes,
    styles: [...styles.keys()].map((key) => JSON.parse(key)),
    showsNothing,
    frameAddresses,
  });
}
