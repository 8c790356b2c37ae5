// A collection's kinds of page, and the table that each of them gives.
import { api } from "../../core/api.js";
import { h } from "../../core/preact.js";
import { useRequest, useRevision } from "../../core/requests.js";
import { link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { counted, number, shortUrl } from "../../core/words.js";
import { Bar, Pending, spacer } from "../../parts/controls.js";
import { DialogButton } from "../../parts/form.js";
import { ResultTable } from "../../parts/result-table.js";
import { SaveViewDialog } from "../../parts/save-view.js";

/** @param {string | null} collection */
function useKinds(collection) {
  const asked = useRequest(
    (signal) => api.get("kinds", { parameters: { collection }, signal }),
    [collection],
    useRevision("loads"),
  );
  return { ...asked, data: /** @type {Api.Kinds | undefined} */ (asked.data) };
}

/** @param {{ collection: string | null }} props */
export function KindList({ collection }) {
  const { data, error } = useKinds(collection);
  if (!data) return h("div", { class: "muted" }, error?.message ?? "Sorting the pages into kinds…");
  /** @param {Api.Kind} kind @param {string} show */
  const to = (kind, show) => link("pages", { show, kind: kind.number, collection: collection ?? "" });
  const more = data.count - data.kinds.length;
  return h(
    "div",
    { class: "kinds", role: "list", "aria-label": "Kinds of page" },
    data.kinds.map((kind) =>
      h(
        "div",
        { role: "listitem", title: kind.columns.join(", ") },
        h(
          "div",
          { class: "clip" },
          `${counted(kind.pages, "page")} like `,
          h("a", { href: link("pages", { version: kind.example ?? "" }) }, kind.title || "this one"),
        ),
        h(
          "div",
          { class: "row" },
          h("span", { class: "url clip grow" }, h("bdi", {}, shortUrl(kind.pattern))),
          kind.extract && h("a", { href: to(kind, "extract") }, `Extract ${kind.extract}`),
          h("a", { href: to(kind, "table") }, "Table"),
        ),
      ),
    ),
    more > 0 && h("div", { class: "muted" }, `and ${number(more)} more, which pagebase describe lists`),
  );
}

/** @param {{ collection: string | null, place: number, isExtract: boolean }} props */
export function KindTable({ collection, place, isExtract }) {
  const kinds = useKinds(collection);
  const kind = kinds.data?.kinds.find((it) => it.number === place);
  const query = isExtract ? kind?.extract_query : kind?.query;
  const table = useRequest(
    query && ((signal) => api.post("query", { query, collection }, { signal })),
    [query, collection],
    useRevision("loads"),
  );
  if (!kinds.data) return h(Pending, { of: kinds });
  if (!kind || !query) return h(Pending, { of: { error: new Error("The pages no longer have this kind.") } });
  /** @param {() => void} onClose */
  const saveDialog = (onClose) =>
    h(SaveViewDialog, { query, result: table.data, given: { variables: {}, collection }, onClose });
  const title = isExtract
    ? `The ${kind.extract} in ${collection ?? "all pages"}`
    : `${counted(kind.pages, "page")} at ${shortUrl(kind.pattern)}`;
  return h(
    "section",
    { class: "column grow viewer" },
    h(
      Bar,
      {},
      h("strong", { class: "clip address", title }, title),
      spacer(),
      kind.example &&
        h("a", { class: "button", href: link("mark", { version: kind.example }) }, "Mark values"),
      mayEdit() && h(DialogButton, { class: "primary", dialog: saveDialog }, "Save as view"),
    ),
    table.data
      ? h(ResultTable, { key: query, result: table.data })
      : h(Pending, { of: table, waiting: "Running…" }),
    h("details", { class: "kind-query" }, h("summary", {}, "XQuery"), h("pre", { class: "scroll" }, query)),
  );
}
