// Rebuilds a stored page, node for node, from what cannot run or navigate. It loads only the assets
// whose addresses the server gave. The frame's sandbox and its Content-Security-Policy see to that
// too, and they alone stop what CSS asks for.

/** @import { PageNode, Tree } from "./nodes.js" */
/** @typedef {HTMLElement | SVGElement} Shown */
/** @typedef {Map<PageNode | undefined, Shown>} Drawn */

/** @param {string} text */
const words = (text) => new Set(text.trim().split(/\s+/));

const SVG = "http://www.w3.org/2000/svg";
const HTML_ELEMENTS = words(`
  a abbr address article aside b bdi bdo big blockquote body br button caption center cite code col
  colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer form h1 h2 h3
  h4 h5 h6 header hgroup hr html i img input ins kbd label legend li link main mark menu meter nav nobr
  ol optgroup option p picture pre progress q rp rt ruby s samp section select slot small source span
  strike strong style sub summary sup table tbody td textarea tfoot th thead time tr tt u ul var video wbr`);
const SVG_ELEMENTS = words(`
  svg circle clipPath defs ellipse g image line linearGradient mask path pattern polygon polyline
  radialGradient rect stop style symbol text title tspan use`);
const BLOCKS = words("dialog dir frameset listing noscript plaintext search xmp");
const UNSEEN = words(`
  base datalist desc filter head iframe link meta metadata noembed noframes script template title`);
const ATTRIBUTES = words(`
  align alt bgcolor border cellpadding cellspacing checked class clear color colspan dir face height
  hidden hspace id itemprop lang media nowrap open part placeholder reversed role rowspan selected size
  sizes slot span start style text title type valign value vspace width
  clip-path clip-rule cx cy d display dx dy fill fill-opacity fill-rule font-family font-size
  gradientTransform gradientUnits mask offset opacity patternUnits points preserveAspectRatio r rx ry
  stop-color stop-opacity stroke stroke-dasharray stroke-linecap stroke-linejoin stroke-opacity
  stroke-width text-anchor transform viewBox x x1 x2 y y1 y2`);
const STYLE_HOOK = /^((data|aria)-(?!pb-)|_ng(content|host)-)[\w-]+$/;
const CUSTOM_NAME = /^[a-z][a-z0-9]*(-[a-z0-9]+)+$/;
const IN_FORMS = words("button fieldset img input select textarea");
const MISSING_PICTURE = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="${SVG}" width="64" height="48" viewBox="0 0 64 48" style="background:#e9ecf1"><path d="m24 30 6-9 4 6 2-3 4 6z" fill="#aab3c2"/></svg>`,
)}`;

/**
 * Replaces the document's content, and returns a map from each node to its element.
 * @param {Tree} tree @param {Document} target @param {boolean} isStyled
 */
export function rebuild(tree, target, isStyled) {
  /** @type {Drawn} */
  const elements = new Map();
  /** Where each node's children go. @type {Map<PageNode | undefined, ParentNode>} */
  const holders = new Map();
  /** The nodes whose styles a browser that runs scripts would not apply. @type {Set<PageNode | undefined>} */
  const dormant = new Set();
  let place = 0;
  for (const node of tree.nodes) {
    if (!node.name) {
      if (node.parent?.name !== "style") holders.get(node.parent)?.append(node.text);
      continue;
    }
    const { css, ...changes } = tree.look.elements[place++] ?? {};
    const parent = elements.get(node.parent);
    const made = elementFor(node, target, parent, isStyled);
    dress(made, node, changes, isStyled);
    const shadow = isShadowRoot(node) && shadowIn(parent);
    if (dormant.has(node.parent) || node.name === "noscript" || (node.name === "template" && !shadow))
      dormant.add(node);
    if (node.name === "style" && isStyled && !dormant.has(node)) made.append(css ?? node.text);
    elements.set(node, made);
    holders.set(node, shadow || made);
    holders.get(node.parent)?.append(made);
  }
  target.documentElement.replaceWith(elements.get(tree.root) ?? "");
  if (target.defaultView) defineElements(tree, target.defaultView);
  return elements;
}

/** Sites hide their own elements until a script has defined them. These do nothing. @param {Tree} tree @param {Window & typeof globalThis} view */
function defineElements(tree, view) {
  for (const name of new Set(tree.nodes.map((it) => it.name))) {
    if (!CUSTOM_NAME.test(name) || view.customElements.get(name)) continue;
    try {
      view.customElements.define(name, class extends view.HTMLElement {});
    } catch {
      // A few such names are SVG's.
    }
  }
}

/** @param {PageNode} node */
const isShadowRoot = ({ name, attributes }) =>
  name === "template" && /^(open|closed)$/i.test(attributes.shadowrootmode);

/** Not every element can have one. @param {Shown | undefined} host */
function shadowIn(host) {
  try {
    return host?.attachShadow({ mode: "open" });
  } catch {
    return undefined;
  }
}

/** @param {PageNode} node @param {Document} target @param {Shown | undefined} parent @param {boolean} isStyled */
function elementFor({ name, attributes }, target, parent, isStyled) {
  const inSvg = name === "svg" || parent?.namespaceURI === SVG;
  const element = inSvg
    ? target.createElementNS(SVG, SVG_ELEMENTS.has(name) ? name : "g")
    : target.createElement(HTML_ELEMENTS.has(name) ? name : standInFor(name));
  for (const [key, value] of Object.entries(attributes)) {
    if (STYLE_HOOK.test(key) || ATTRIBUTES.has(key)) element.setAttribute(key, value);
  }
  if (inSvg) {
    if (name === "use" && attributes.href?.startsWith("#")) element.setAttribute("href", attributes.href);
    return element;
  }
  if (name === "a" && "href" in attributes) element.setAttribute("href", "#");
  if (name === "slot") element.setAttribute("name", attributes.name ?? "");
  if (name === "details" && !isStyled) element.setAttribute("open", "");
  // A control's id would hide its form's own property of that name, such as `style`.
  if (IN_FORMS.has(element.localName) && attributes.id in HTMLFormElement.prototype)
    element.removeAttribute("id");
  // A password field would invite the browser to fill in the workbench's own.
  if (name === "input" && /^(password|file|image)$/i.test(attributes.type))
    element.setAttribute("type", "text");
  if (name === "input" || name === "textarea") element.setAttribute("readonly", "");
  return element;
}

/** @param {string} name */
function standInFor(name) {
  if (name === "amp-img") return "img";
  if (CUSTOM_NAME.test(name)) return name; // Without scripts, it is only a name.
  return BLOCKS.has(name) ? "div" : "span";
}

/**
 * Gives it its assets, and hides it if the site would.
 * @param {Shown} element @param {PageNode} node @param {Record<string, string>} changes @param {boolean} isStyled
 */
function dress(element, { name, attributes }, { lazy, hidden, ...addresses }, isStyled) {
  if (name === "link" && !isStyled) return;
  if (element.localName === "img") element.setAttribute("loading", "lazy");
  for (const [key, value] of Object.entries(addresses)) element.setAttribute(key, value);
  if (!isStyled) for (const key of ["style", "hidden", "background"]) element.removeAttribute(key);
  if (name === "link" && addresses.href) {
    element.setAttribute("rel", "stylesheet");
    element.removeAttribute("type");
    // The script would have made it apply.
    if (attributes.onload) element.removeAttribute("media");
  }
  if (element.localName === "img" && !addresses.src) {
    const isInline = !lazy && /^\s*data:image\//i.test(attributes.src);
    element.setAttribute("src", isInline ? attributes.src : MISSING_PICTURE);
    if (!isInline && attributes.alt) element.setAttribute("title", attributes.alt);
  }
  if (lazy) {
    element.setAttribute("data-pb-lazy", "");
    if (element.classList.replace("lazyload", "lazyloaded")) element.removeAttribute("sizes");
    for (const key of ["width", "height"])
      if (/^[01](px)?$/.test(attributes[key])) element.removeAttribute(key);
  }
  const isShut = hidden || (name === "dialog" && !("open" in attributes));
  if (UNSEEN.has(name) || (isShut && isStyled)) element.style.setProperty("display", "none", "important");
}
