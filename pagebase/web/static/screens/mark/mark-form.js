// Names the value that was just clicked.
import { api, Refusal } from "../../core/api.js";
import { h, useEffect, useRef, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { Button, Pending, Select, spacer } from "../../parts/controls.js";
import { Checkbox, Form, FormError, SubmitButton } from "../../parts/form.js";
import { pathOf } from "../../parts/page/nodes.js";
import { listSize } from "./lists.js";
import { fieldsOf } from "./marks.js";

/** @import { Mark } from "./marks.js" */
/**
 * `words` were selected by dragging, `known` are the marks so far, and `name` is a field to offer.
 * @typedef {{ page: Api.Page, node: import("../../parts/page/nodes.js").PageNode, words?: string, known: Mark[], name?: string, onMark: (mark: Mark) => void, onCancel: () => void }} Props
 */

/** What a mark may read there, the likeliest first. @param {number} version @param {string} path @param {AbortSignal} [signal] @returns {Promise<Record<string, string>>} */
export const valuesAt = (version, path, signal) =>
  api.get(`pages/${version}/values`, { parameters: { path }, signal });

/** @param {Props} props */
export function MarkForm(props) {
  const path = pathOf(props.node);
  const read = useRequest((signal) => valuesAt(props.page.version, path, signal), [path]);
  if (!read.data) return h(Pending, { of: read });
  return h(Naming, { ...props, sources: new Map(Object.entries(read.data)) });
}

/** @param {Props & { sources: Map<string, string> }} props */
function Naming({
  page: { url, version },
  node,
  words,
  sources,
  known,
  name: offered = "",
  onMark,
  onCancel,
}) {
  const part = words?.replace(/\s+/g, " ");
  const dragged = part && sources.get("text")?.includes(part) ? part : null;
  const [chosen, setSource] = useState(/** @type {string | null} */ (dragged && "text"));
  const [shortened, setShortened] = useState(dragged);
  const [name, setName] = useState(offered);
  const [ticked, setTicked] = useState(/** @type {boolean | null} */ (null));
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useEffect(() => input.current?.focus(), []);
  const field = name.trim();
  // A field goes on reading what it has read.
  const usual = known.findLast((it) => it.field === field && sources.has(it.reads ?? "text"))?.reads;
  const source = chosen ?? usual ?? [...sources.keys()][0];
  const isAddress = source === "image" || source === "link";
  const value = shortened ?? sources.get(source) ?? "";
  const several = ticked ?? known.some((it) => it.field === field && it.several);

  function onSubmit() {
    if (field.toLowerCase() === "url")
      throw new Refusal({ error: "The column url holds each row's page. Try link." });
    if (/^no[ _-]row$/i.test(field)) throw new Refusal({ error: "That name is reserved. Try another." });
    const place = { url, version, path: pathOf(node), order: node.order, listSize: listSize(node) };
    onMark({ field, text: value, reads: source, isPart: value !== sources.get(source), several, ...place });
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
        readOnly: isAddress,
        title: isAddress ? value : "Shorten it to take only a part",
        value,
        onInput(event) {
          setSource(source);
          setShortened(event.currentTarget.value);
        },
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
