// Rebuilds a stored page, node for node, from what cannot run, load or navigate. The frame's
// sandbox and its Content-Security-Policy forbid all that too, and they alone stop what CSS asks for.

/** @import { PageNode, Tree } from "./nodes.js" */
/** @typedef {HTMLElement | SVGElement} Shown */

/** @param {string} text */
const words = (text) => new Set(text.trim().split(/\s+/));

const SVG = "http://www.w3.org/2000/svg";
const HTML_ELEMENTS = words(`
  a abbr address article aside b bdi bdo big blockquote body br button caption center cite code col
  colgroup data dd del details dfn div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4
  h5 h6 header hgroup hr html i img input ins kbd label legend li main mark menu meter nav nobr ol
  optgroup option p pre progress q rp rt ruby s samp section select small span strike strong style
  sub summary sup table tbody td textarea tfoot th thead time tr tt u ul var wbr`);
const SVG_ELEMENTS = words(`
  svg circle clipPath defs ellipse g line linearGradient path polygon polyline radialGradient rect
  stop style symbol text title tspan`);
const BLOCKS = words("dir form frameset listing noscript plaintext search xmp");
const UNSEEN = words(`
  base datalist desc dialog head iframe link meta metadata noembed noframes script template title`);
const ATTRIBUTES = words(`
  align alt bgcolor border cellpadding cellspacing checked class color colspan dir face height hidden
  id lang media nowrap placeholder reversed role rowspan selected size span start style title type
  valign value width
  clip-path cx cy d dx dy fill fill-rule font-family font-size offset opacity points r rx ry
  stop-color stroke stroke-width text-anchor transform viewBox x x1 x2 y y1 y2`);

/**
 * Replaces the document's content, and returns a map from each node to its element.
 * @param {Tree} tree @param {Document} target @param {boolean} isStyled
 */
export function rebuild(tree, target, isStyled) {
  /** @type {Map<PageNode | undefined, Shown>} */
  const elements = new Map();
  for (const node of tree.nodes) {
    const parent = elements.get(node.parent);
    if (node.name) {
      const made = tree.kind === "html" ? fromHtml(node, target, parent, isStyled) : fromXml(node, target);
      elements.set(node, made);
      parent?.append(made);
    } else if (isStyled || node.parent?.name !== "style") {
      parent?.append(node.text);
    }
  }
  const top = elements.get(tree.root) ?? "";
  if (tree.kind === "html") {
    target.documentElement.replaceWith(top);
  } else {
    target.documentElement.replaceWith(target.createElement("html"));
    target.documentElement.appendChild(target.createElement("body")).append(top);
  }
  return elements;
}

/** @param {PageNode} node @param {Document} target @param {Shown | undefined} parent @param {boolean} isStyled */
function fromHtml({ name, attributes }, target, parent, isStyled) {
  const inSvg = name === "svg" || parent?.namespaceURI === SVG;
  const element = inSvg
    ? target.createElementNS(SVG, SVG_ELEMENTS.has(name) ? name : "g")
    : target.createElement(HTML_ELEMENTS.has(name) ? name : standInFor(name));
  for (const [key, value] of Object.entries(attributes)) {
    const isData = /^(data|aria)-(?!pb-)[a-z0-9-]+$/.test(key);
    if (isData || ATTRIBUTES.has(key)) element.setAttribute(key, value);
  }
  if (!isStyled) for (const key of ["style", "hidden"]) element.removeAttribute(key);
  if (UNSEEN.has(name)) element.style.setProperty("display", "none", "important");
  if (inSvg) return element;
  if (name === "a" && "href" in attributes) element.setAttribute("href", "#");
  if (name === "img" && /^data:image\//.test(attributes.src)) element.setAttribute("src", attributes.src);
  else if (name === "img" && !attributes.alt) element.setAttribute("alt", "image");
  if (name === "details") element.setAttribute("open", "");
  // A password field would invite the browser to fill in the workbench's own.
  if (name === "input" && /^(password|file|image)$/i.test(attributes.type))
    element.setAttribute("type", "text");
  if (name === "input" || name === "textarea") element.setAttribute("readonly", "");
  return element;
}

/** @param {string} name */
function standInFor(name) {
  if (/^[a-z][a-z0-9]*(-[a-z0-9]+)+$/.test(name)) return name; // Without scripts, it is only a name.
  return BLOCKS.has(name) ? "div" : "span";
}

/** @param {PageNode} node @param {Document} target */
function fromXml({ name, attributes }, target) {
  const element = target.createElement("div");
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
  element.setAttribute("data-pb-tag", name + pairs.join(""));
  return element;
}
