// The small pieces that every screen uses.
import { h, useEffect } from "../core/preact.js";
import { useAction } from "../core/requests.js";
import { toast } from "../core/toast.js";

/** @typedef {{ children?: Children }} Parent */

/**
 * While `onClick` is under way, the button is busy and takes no click. Nor does it take the second
 * half of a double click, which may be meant for the button that was here before. A failure is toasted.
 * @param {Omit<import("preact").ButtonHTMLAttributes<HTMLButtonElement>, "onClick"> & { onClick: () => unknown }} props
 */
export function Button({ onClick, ...props }) {
  const { run, isBusy, error } = useAction(onClick);
  useEffect(() => error && toast(error.message, "bad"), [error]);
  return h("button", {
    type: "button",
    "aria-busy": isBusy,
    ...props,
    onClick: (event) => event.detail > 1 || run(),
  });
}

/**
 * A button that starts slow work, and one that cancels it meanwhile.
 * @param {Parent & { isBusy: boolean, onRun: () => void, onCancel: () => void, class?: string, disabled?: boolean }} props
 */
export function RunButton({ isBusy, onRun, onCancel, ...props }) {
  return h(
    "span",
    { class: "row" },
    h(Button, { class: "primary", "aria-busy": isBusy, onClick: onRun, ...props }),
    isBusy && h(Button, { onClick: onCancel }, "Cancel"),
  );
}

/** @param {Parent} props */
export const Bar = ({ children }) => h("div", { class: "bar" }, children);

export const spacer = () => h("span", { class: "spacer" });

/** @param {Parent & { tone: "good" | "warn" | "bad", title?: string, lines?: string[] }} props */
export const Notice = ({ tone, title, lines = [], children }) =>
  h(
    "div",
    { class: `notice ${tone}` },
    title && h("strong", {}, title),
    lines.map((it) => h("div", {}, it)),
    children,
  );

/** @param {Parent & { title: string }} props */
export const Empty = ({ title, children }) =>
  h("div", { class: "empty" }, h("h2", {}, title), h("div", {}, children));

/**
 * Stands in for the data of a request that has none yet, or has failed.
 * @param {{ of: { error?: Error }, failure?: string, waiting?: string }} props
 */
export function Pending({ of: { error }, failure = "This cannot be shown", waiting = "Loading…" }) {
  if (!error) return h("div", { class: "empty waiting" }, waiting);
  return h(Empty, { title: failure }, h("p", { role: "alert" }, error.message));
}

/** Buttons of which one is pressed. @param {{ labels: string[], value: string, onChange: (label: string) => void }} props */
export const Tabs = ({ labels, value, onChange }) =>
  h(
    "div",
    { class: "tabs", role: "group" },
    labels.map((label) =>
      h("button", { type: "button", "aria-pressed": label === value, onClick: () => onChange(label) }, label),
    ),
  );

/**
 * `choices` are pairs of value and text.
 * @param {{ label: string, choices: (string | number)[][], value: string | number, onChange: (value: string) => void }} props
 */
export const Select = ({ label, choices, value, onChange }) =>
  h(
    "select",
    { "aria-label": label, value: `${value}`, onChange: (event) => onChange(event.currentTarget.value) },
    choices.map(([choice, text]) => h("option", { key: choice, value: `${choice}` }, text)),
  );

/** @param {{ label: string, value: string, onChange: (text: string) => void, title?: string, onKeyDown?: (event: KeyboardEvent) => void }} props */
export const SearchBox = ({ label, onChange, ...props }) =>
  h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    onInput: (event) => onChange(event.currentTarget.value),
    ...props,
  });

/** A list's key handler: the arrow keys move among its elements with `data-stop`. @param {KeyboardEvent} event */
export function moveWithArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const list = /** @type {HTMLElement} */ (event.currentTarget);
  const stops = /** @type {HTMLElement[]} */ ([...list.querySelectorAll("[data-stop]")]);
  const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
  if (!step || at < 0) return;
  stops[at + step]?.focus();
  event.preventDefault();
}
