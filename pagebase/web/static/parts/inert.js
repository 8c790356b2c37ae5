// Rebuilds a stored page, node for node, from what cannot run, load or navigate. The frame's
// sandbox and its Content-Security-Policy forbid all that too, and they alone stop what CSS asks for.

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

/** Replaces the document's content, and returns a map from each node to its element. */
export function rebuild(page, target, isStyled) {
  const elements = new Map();
  const make = page.kind === "html" ? fromHtml : fromXml;
  for (const node of page.nodes) {
    const parent = elements.get(node.parent);
    if (!isStyled && !node.name && node.parent.name === "style") continue;
    const made = node.name ? make(node, target, parent, isStyled) : target.createTextNode(node.text);
    if (node.name) elements.set(node, made);
    parent?.append(made);
  }
  let root = elements.get(page.root);
  if (page.kind !== "html") {
    root = target.createElement("html");
    root.appendChild(target.createElement("body")).append(elements.get(page.root));
  }
  target.documentElement.replaceWith(root);
  return elements;
}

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
  if (name === "img" && /^data:image\//.test(attributes.src)) element.src = attributes.src;
  else if (name === "img" && !attributes.alt) element.alt = "image";
  if (name === "details") element.open = true;
  // A password field would invite the browser to fill in the workbench's own.
  if (name === "input" && ["password", "file", "image"].includes(element.type)) element.type = "text";
  if (name === "input" || name === "textarea") element.readOnly = true;
  return element;
}

function standInFor(name) {
  if (/^[a-z][a-z0-9]*(-[a-z0-9]+)+$/.test(name)) return name; // Without scripts, it is only a name.
  return BLOCKS.has(name) ? "div" : "span";
}

function fromXml({ name, attributes }, target) {
  const element = target.createElement("div");
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
  element.setAttribute("data-pb-tag", name + pairs.join(""));
  return element;
}
