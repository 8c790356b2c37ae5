// The buttons that turn through a long list.
import { h } from "../core/preact.js";
import { number } from "../core/words.js";

export const PAGE_SIZE = 100;

/** @param {{ offset: number, count: number, onTurn: (offset: number) => void }} props */
export function Pager({ offset, count, onTurn }) {
  /** @param {string} label @param {string} sign @param {number} to */
  const turner = (label, sign, to) =>
    h(
      "button",
      { type: "button", "aria-label": label, disabled: to < 0 || to >= count, onClick: () => onTurn(to) },
      sign,
    );
  return (
    (count > PAGE_SIZE || offset > 0) &&
    h(
      "span",
      { class: "pager" },
      h("span", { class: "muted" }, `${number(offset + 1)}–${number(Math.min(offset + PAGE_SIZE, count))}`),
      turner("Previous rows", "‹", offset - PAGE_SIZE),
      turner("Next rows", "›", offset + PAGE_SIZE),
    )
  );
}
