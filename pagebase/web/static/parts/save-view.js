// Saving a query as a view.
import { api } from "./api.js";
import { dialog } from "./dialog.js";
import { checkbox, field, h, link } from "./dom.js";
import { chosenFor } from "./run-inputs.js";

export const viewPath = (name) => `views/${encodeURIComponent(name)}`;

/**
 * `result`, if the query has run, offers its columns for the key, and `given` is what it ran with.
 * `view` is one that exists.
 */
export function saveViewDialog({ query, result, given, name = "", view, onsaved }) {
  const columns = [...new Set([...(result?.holds_records ? result.columns : []), ...(view?.key ?? [])])];
  const key = view?.key ?? likelyKey(result);
  const replace = Object.assign(checkbox("Save this as its next revision", { name: "replace" }), { hidden: true });
  const keys = h("fieldset", {},
    h("legend", {}, "Key"),
    columns.map((column) => checkbox(column, { value: column, checked: key.includes(column) })),
    h("small", {}, columns.length
      ? "The columns that tell rows apart. Diffs and corrections go by them."
      : "Once the query has given rows, you can choose columns that tell them apart."));

  dialog(view ? `Settings of ${view.name}` : "Save as a view", [
    !view && field("Name", h("input", { name: "view", value: name, required: true, autocomplete: "off" })),
    field("Description", h("input", { name: "description", value: view?.description, autocomplete: "off" })),
    keys,
    given?.collection && h("p", { class: "notice warn" },
      `The collection is chosen for each run, and ${given.collection} will be chosen here. `,
      `To tie the view to it everywhere, start from collection("${given.collection}") in the query.`),
    replace,
  ], "Save", async (form) => {
    const saved = view?.name ?? form.view.value.trim();
    const definition = {
      query,
      key: columns.length ? [...keys.querySelectorAll(":checked")].map((it) => it.value) : null,
      description: form.description.value || (view ? "" : null),
    };
    try {
      if (view || form.replace.checked) await api.put(viewPath(saved), { ...definition, based_on: view?.revision });
      else await api.post("views", { name: saved, ...definition });
    } catch (error) {
      if (error.status === 409 && !view) replace.hidden = false;
      throw error;
    }
    if (!view) chosenFor(saved).set(given ?? null);
    if (onsaved) await onsaved();
    else location.hash = link("views", { name: saved });
  });
}

/** The first column, or else the first beside `url`, that tells the rows at hand apart. */
function likelyKey(result) {
  if (!result?.holds_records) return [];
  const { columns, rows } = result;
  const tellsApart = (key) => {
    const values = rows.map(({ cells }) => key.map((name) => cells[columns.indexOf(name)]));
    return !values.flat().includes(null) && new Set(values.map((it) => JSON.stringify(it))).size === rows.length;
  };
  const others = columns.filter((name) => name !== "url");
  const choices = columns.includes("url") ? [["url"], ...others.map((name) => ["url", name])] : others.map((name) => [name]);
  return choices.find(tellsApart) ?? [];
}

/** Saves the extracted articles as a view, so that they can be followed and corrected. */
export function saveArticlesDialog() {
  const result = { holds_records: true, columns: ["url"], rows: [] };
  saveViewDialog({ query: "pb:articles()", result, name: "articles" });
}
