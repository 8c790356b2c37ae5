// Saving a query as a view.
import { api, asRefusal, viewPath } from "../core/api.js";
import { h, useState } from "../core/preact.js";
import { announce } from "../core/requests.js";
import { go } from "../core/route.js";
import { Checkbox, Dialog, Field, textOf } from "./form.js";
import { chooseViewInputs } from "./run-inputs.js";

/** @typedef {Pick<Api.Table, "holds_records" | "columns" | "rows">} Sample */

/**
 * `result`, if the query has run, offers its columns for the key, and `given` is what it ran with.
 * @param {{ query: string, result?: Sample, given?: Api.Inputs, name?: string, onClose: () => void }} props
 */
export function SaveViewDialog({ query, result, given, name = "", onClose }) {
  const [isTaken, setTaken] = useState(false);

  /** @param {FormData} values */
  async function onSubmit(values) {
    const saved = textOf(values, "name");
    const definition = { query, key: keyIn(values), description: textOf(values, "description") || null };
    try {
      if (values.has("replace")) await api.put(viewPath(saved), definition);
      else await api.post("views", { name: saved, ...definition });
    } catch (error) {
      setTaken(asRefusal(error).status === 409);
      throw error;
    }
    chooseViewInputs(saved, given ?? null);
    announce("views");
    go("views", { name: saved });
  }

  return h(
    Dialog,
    { title: "Save as a view", action: "Save", onSubmit, onClose },
    h(Field, {
      label: "Name",
      name: "name",
      defaultValue: name,
      required: true,
      onText: () => setTaken(false),
    }),
    h(Field, { label: "Description", name: "description" }),
    h(KeyField, { result, chosen: likelyKey(result) }),
    given?.collection &&
      h(
        "p",
        { class: "notice warn" },
        `The collection is chosen for each run, and ${given.collection} will be chosen here. `,
        `To tie the view to it everywhere, start from collection("${given.collection}") in the query.`,
      ),
    isTaken && h(Checkbox, { name: "replace" }, "Save this as its next revision"),
  );
}

/** @param {{ result?: Sample, chosen: string[] }} props */
export function KeyField({ result, chosen }) {
  const columns = [...new Set([...(result?.holds_records ? result.columns : []), ...chosen])];
  return h(
    "fieldset",
    {},
    h("legend", {}, "Key"),
    columns.length > 0 && h("input", { type: "hidden", name: "has_columns" }),
    columns.map((column) =>
      h(
        Checkbox,
        { key: column, name: "key", value: column, defaultChecked: chosen.includes(column) },
        column,
      ),
    ),
    h(
      "small",
      {},
      columns.length
        ? "The columns that tell rows apart. Diffs and corrections go by them."
        : "Once the query has given rows, you can choose columns that tell them apart.",
    ),
  );
}

/** What `KeyField` holds. Null leaves a view's key as it is. @param {FormData} values */
export const keyIn = (values) => (values.has("has_columns") ? values.getAll("key") : null);

/** The first column, or else the first beside `url`, that tells the rows at hand apart. @param {Sample} [result] */
function likelyKey(result) {
  if (!result?.holds_records) return [];
  const { columns, rows } = result;
  /** @param {string[]} key */
  const tellsApart = (key) => {
    const values = rows.map(({ cells }) => key.map((name) => cells[columns.indexOf(name)]));
    return (
      !values.flat().includes(null) && new Set(values.map((it) => JSON.stringify(it))).size === rows.length
    );
  };
  const others = columns.filter((name) => name !== "url");
  const choices = columns.includes("url")
    ? [["url"], ...others.map((name) => ["url", name])]
    : others.map((name) => [name]);
  return choices.find(tellsApart) ?? [];
}
