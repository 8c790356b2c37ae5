// Names the value that was just clicked.
import { button, checkbox, h, setOptions, spacer } from "./dom.js";

const NO_VALUES = ["class", "style", "id"];

/** `known` are the marks so far, and `name` a field to offer. Gives the form and its first input. */
export function markForm({ node, text, known, name = "", onmark, oncancel }) {
  const sources = [["text", text], ...Object.entries(node.attributes).map(([key, value]) => [`@${key}`, value])];
  const likely = sources.findIndex(([label, value]) => value.trim() && !NO_VALUES.includes(label.slice(1)));
  const source = h("select", { "aria-label": "Take the value from", onchange: take });
  setOptions(source, sources.map(([label], i) => [i, label]), Math.max(0, likely));
  const value = h("textarea", { rows: 1, class: "grow", "aria-label": "Value", required: true, title: "Shorten it to take only a part" });
  const several = checkbox("Several values", { title: "Such as tags or authors" });
  const fields = [...new Set(known.map((it) => it.field))];
  const input = h("input", {
    class: "grow", "aria-label": "Field name", placeholder: "Name it, such as price", value: name,
    list: "field-names", required: true, pattern: ".*\\S.*", autocomplete: "off", oninput: recall,
  });

  function take() {
    value.value = sources[source.value][1];
  }

  function recall() {
    const earlier = known.find((it) => it.field === input.value.trim());
    if (earlier) several.control.checked = earlier.several;
    input.setCustomValidity(/^\s*url\s*$/i.test(input.value) ? "The column url holds each row's page. Try link." : "");
  }

  function onsubmit(event) {
    event.preventDefault();
    return onmark({ field: input.value.trim(), text: value.value, several: several.control.checked });
  }

  take();
  recall();
  const element = h("form", { class: "mark-form", onsubmit, onkeydown: (event) => void (event.key === "Escape" && oncancel()) },
    h("div", { class: "row" }, input, h("button", { class: "primary" }, "Mark")),
    h("div", { class: "row" }, source, value),
    h("div", { class: "row" }, several, spacer(), button("Cancel", oncancel, { class: "quiet" })),
    h("datalist", { id: "field-names" }, fields.map((it) => h("option", { value: it }))));
  return { element, input };
}
