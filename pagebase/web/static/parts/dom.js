// Building the DOM. Strings always become text, never markup.

export function h(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), children);
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(withAttributes(element, attributes), children);
}

/** Replaces the children. Null, false and "" are left out, and lists are spread. */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const field = (label, control, hint) =>
  h("div", { class: "field" },
    h("label", {}, h("span", {}, label), control),
    hint && h("small", {}, hint));

export const checkbox = (label, attributes = {}) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);

export const bar = (...children) => h("div", { class: "bar" }, children);
export const spacer = () => h("span", { class: "spacer" });

export const notice = (tone, ...lines) =>
  h("div", { class: `notice ${tone}` }, lines.flat().map((it) => it && h("div", {}, it)));

export const empty = (title, ...text) =>
  h("div", { class: "empty" }, h("h2", {}, title), text.map((it) => it && h("p", {}, it)));

export const table = (names, rows) =>
  h("table", {},
    h("thead", {}, h("tr", {}, names.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows));

export const cells = (...values) => values.map((value) => h("td", {}, value));

/** `choices` are pairs of value and label. The choice stays if it is still among them. */
export function setOptions(select, choices, chosen = select.value) {
  const option = ([value, label]) => h("option", { value, selected: `${value}` === `${chosen}` }, label);
  return fill(select, choices.map(option));
}

/** Buttons of which one is pressed. */
export function tabs(labels, onchoose) {
  const choose = (label) => {
    for (const each of element.children) each.ariaPressed = each.textContent === label;
    element.chosen = label;
  };
  const element = h("div", { class: "tabs", role: "group" },
    labels.map((label) => button(label, () => onchoose((choose(label), label)))));
  choose(labels[0]);
  return Object.assign(element, { choose });
}

/** Lets the arrow keys move among the children's links and buttons. */
export function withArrowKeys(list) {
  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const stops = [...list.querySelectorAll("[data-stop]")];
    if (!stops.includes(event.target)) return;
    stops[stops.indexOf(event.target) + step]?.focus();
    event.preventDefault();
  });
  return list;
}

export function toast(message, kind = "") {
  document.querySelector(".toast")?.remove();
  const element = h("div", { class: `toast ${kind}`, role: kind ? "alert" : "status" }, message);
  document.body.append(element);
  setTimeout(() => element.remove(), kind ? 10000 : 4000);
}

export function report(error) {
  if (error.name !== "AbortError") toast(error.message, "bad");
}

/** The address of a screen. */
export function link(screen, parameters) {
  return `#${screen}?${new URLSearchParams(parameters)}`;
}
