// Names the value that was just clicked.
import { api, Refusal } from "../../core/api.js";
import { h, useEffect, useRef, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { Button, Pending, Select, spacer } from "../../parts/controls.js";
import { Checkbox, Form, FormError, SubmitButton } from "../../parts/form.js";
import { pathOf } from "../../parts/page/nodes.js";
import { fieldsOf } from "./marks.js";

/** @import { Mark } from "./marks.js" */
/**
 * `words` were selected by dragging, `known` are the marks so far, and `name` is a field to offer.
 * @typedef {{ page: Api.Page, node: import("../../parts/page/nodes.js").PageNode, words?: string, known: Mark[], name?: string, onMark: (mark: Mark) => void, onCancel: () => void }} Props
 */

const NO_VALUES = ["@class", "@style", "@id"];

/** @param {Props} props */
export function MarkForm(props) {
  const path = pathOf(props.node);
  const read = useRequest(
    (signal) => api.get(`pages/${props.page.version}/text`, { parameters: { path }, signal }),
    [path],
  );
  if (!read.data) return h(Pending, { of: read });
  const part = props.words?.replace(/\s+/g, " ");
  return h(Naming, { ...props, text: part && read.data.text.includes(part) ? part : read.data.text });
}

/** @param {Props & { text: string }} props */
function Naming({ page: { url, version }, node, text, known, name: offered = "", onMark, onCancel }) {
  const sources = new Map([["text", text]]);
  for (const [key, value] of Object.entries(node.attributes)) sources.set(`@${key}`, value);
  const likely =
    [...sources].find(([label, value]) => value.trim() && !NO_VALUES.includes(label))?.[0] ?? "text";
  const [source, setSource] = useState(likely);
  const [shortened, setShortened] = useState(/** @type {string | null} */ (null));
  const [name, setName] = useState(offered);
  const [ticked, setTicked] = useState(/** @type {boolean | null} */ (null));
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useEffect(() => input.current?.focus(), []);
  const field = name.trim();
  const value = shortened ?? sources.get(source) ?? "";
  const several = ticked ?? known.some((it) => it.field === field && it.several);

  function onSubmit() {
    if (field.toLowerCase() === "url")
      throw new Refusal({ error: "The column url holds each row's page. Try link." });
    onMark({ field, text: value, several, url, version, path: pathOf(node), order: node.order });
  }

  /** @param {string} label */
  function take(label) {
    setSource(label);
    setShortened(null);
  }

  return h(
    Form,
    { class: "mark-form", onSubmit, onEscape: onCancel },
    h(
      "div",
      { class: "row" },
      h("input", {
        ref: input,
        class: "grow",
        "aria-label": "Field name",
        placeholder: "Name it, such as price",
        list: "field-names",
        required: true,
        pattern: ".*\\S.*",
        autocomplete: "off",
        value: name,
        onInput: (event) => setName(event.currentTarget.value),
      }),
      h(SubmitButton, {}, "Mark"),
    ),
    h(FormError, {}),
    h(
      "div",
      { class: "row" },
      h(Select, {
        label: "Take the value from",
        choices: [...sources.keys()].map((it) => [it, it]),
        value: source,
        onChange: take,
      }),
      h("textarea", {
        rows: 1,
        class: "grow",
        "aria-label": "Value",
        required: true,
        title: "Shorten it to take only a part",
        value,
        onInput: (event) => setShortened(event.currentTarget.value),
      }),
    ),
    h(
      "div",
      { class: "row" },
      h(
        Checkbox,
        { checked: several, onChange: setTicked, title: "Such as tags or authors" },
        "Several values",
      ),
      spacer(),
      h(Button, { class: "quiet", onClick: onCancel }, "Cancel"),
    ),
    h(
      "datalist",
      { id: "field-names" },
      fieldsOf(known).map((it) => h("option", { value: it })),
    ),
  );
}
