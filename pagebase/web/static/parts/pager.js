// The buttons that turn through a long list.
import { button, fill, h } from "./dom.js";
import { number } from "./words.js";

export const PAGE_SIZE = 100;

export function pager(onturn) {
  let offset = 0;
  const range = h("span", { class: "muted" });
  const previous = button("‹", () => onturn(offset - PAGE_SIZE), { "aria-label": "Previous rows" });
  const next = button("›", () => onturn(offset + PAGE_SIZE), { "aria-label": "Next rows" });
  const element = h("span", { class: "pager", hidden: true }, range, previous, next);

  function show(start, count) {
    offset = start;
    fill(range, `${number(start + 1)}–${number(Math.min(start + PAGE_SIZE, count))}`);
    previous.disabled = start === 0;
    next.disabled = start + PAGE_SIZE >= count;
    element.hidden = count <= PAGE_SIZE;
  }

  return { element, show };
}
