// Saving a query as a view.
import { api, asRefusal, viewPath } from "../core/api.js";
import { h, useState } from "../core/preact.js";
import { announce, useRequest } from "../core/requests.js";
import { go } from "../core/route.js";
import { Checkbox, Dialog, Field, textOf } from "./form.js";
import { chooseViewInputs } from "./run-inputs.js";

/** One without an `id` has only columns that belong to its key. @typedef {Pick<Api.Table, "holds_records" | "columns"> & { id?: string }} Sample */

/**
 * `result`, if the query has run, offers its columns for the key, and `given` is what it ran with.
 * @param {{ query: string, result?: Sample, given?: Api.Inputs, name?: string, onClose: () => void, onSaved?: () => void }} props
 */
export function SaveViewDialog({ query, result, given, name = "", onClose, onSaved }) {
  // The view that has this name already, as the user was told of it.
  const [taken, setTaken] = useState(/** @type {Api.View | null} */ (null));
  /** @type {(signal?: AbortSignal) => Promise<string[]>} */
  const suggest = async (signal) =>
    result?.id ? api.get(`results/${result.id}/key`, { signal }) : (result?.columns ?? []);
  const suggested = useRequest(suggest, []);

  /** @param {FormData} values */
  async function onSubmit(values) {
    const saved = textOf(values, "name");
    const key = suggested.isLoading && result ? await suggest() : keyIn(values);
    const definition = { query, key, description: textOf(values, "description") || null };
    try {
      if (taken && values.has("replace"))
        await api.put(viewPath(saved), { ...definition, based_on: taken.saved });
      else await api.post("views", { name: saved, ...definition });
    } catch (error) {
      if (asRefusal(error).status === 409) setTaken(await api.get(viewPath(saved)).catch(() => null));
      throw error;
    }
    onSaved?.();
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
      onText: () => setTaken(null),
    }),
    h(Field, { label: "Description", name: "description" }),
    suggested.isLoading
      ? h("small", {}, "Looking for a key…")
      : h(KeyField, { result, chosen: suggested.data ?? [] }),
    given?.collection &&
      h(
        "p",
        { class: "notice warn" },
        `The collection is chosen for each run, and ${given.collection} will be chosen here. `,
        `To tie the view to it everywhere, start from collection("${given.collection}") in the query.`,
      ),
    taken && h(Checkbox, { key: taken.saved, name: "replace" }, "Save this as its next revision"),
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
