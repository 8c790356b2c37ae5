// A button that starts slow work, and one that cancels it meanwhile.
import { button, h } from "./dom.js";

/** The signal's reason when the user cancelled, and did not start again. */
export const CANCELLED = new DOMException("cancelled", "AbortError");

/** `work(signal)`. Starting again cancels the run before. */
export function cancellable(label, work, attributes = {}) {
  let controller;
  const start = button(label, () => run(), { class: "primary", ...attributes });
  const cancel = button("Cancel", () => (controller.abort(CANCELLED), start.focus()), { hidden: true });

  async function run(...more) {
    controller?.abort();
    const own = (controller = new AbortController());
    [cancel.hidden, start.ariaBusy] = [false, true];
    try {
      await work(own.signal, ...more);
    } finally {
      if (own === controller) [cancel.hidden, start.ariaBusy] = [true, false];
    }
  }

  return { element: h("span", { class: "row" }, start, cancel), run };
}
