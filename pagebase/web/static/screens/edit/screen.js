// Edit: correct or hide a view's records, and undo that.
import { api, viewPath } from "../../core/api.js";
import { h, useRef, useState } from "../../core/preact.js";
import { announce, useRequest, useRevision, useSettled } from "../../core/requests.js";
import { go, link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { Bar, Empty, Notice, Pending, Select } from "../../parts/controls.js";
import { ResultTable } from "../../parts/result-table.js";
import { bound, RunInputs, useViewInputs } from "../../parts/run-inputs.js";
import { Corrections } from "./corrections.js";
import { idOf, keyOf, RecordForm, useTyped } from "./record.js";

/** @param {ScreenProps} props */
export function EditScreen({ parameters }) {
  const revision = useRevision("views");
  const listing = useRequest((signal) => api.get("views", { signal }), [], revision);
  /** @type {Api.Summary[]} */
  const views = listing.data ?? [];
  const last = useRef("");
  const name =
    parameters.name ??
    (views.find((it) => it.name === last.current) ?? views.find((it) => it.key.length) ?? views[0])?.name;
  last.current = name;
  const view = views.find((it) => it.name === name);
  const runs = useRequest(
    view && ((signal) => api.get(`${viewPath(name)}/runs`, { signal })),
    [name],
    revision,
  );
  const [inputs, setInputs] = useViewInputs(name, runs.data ?? []);

  const library = h("a", { href: link("views", view ? { name } : {}) }, "Views");
  function main() {
    if (!view && (!listing.data || listing.isLoading)) return h(Pending, { of: listing });
    if (!name)
      return h(
        Empty,
        { title: "No records yet" },
        "Corrections belong to a view. Save one first, in ",
        library,
        ".",
      );
    if (!view) return h(Empty, { title: `There is no view named ${name}` }, "It may have been removed.");
    if (!view.key.length)
      return h(
        Empty,
        { title: `${name} has no key` },
        "Corrections are stored by key. Choose one under Settings, in ",
        library,
        ".",
      );
    if (!runs.data) return h(Pending, { of: runs });
    return h(Records, { key: name, view, inputs: bound(inputs, view.parameters) });
  }
  return h(
    "div",
    { class: "column grow" },
    views.length > 0 &&
      h(
        Bar,
        {},
        h("strong", {}, "View"),
        h(Select, {
          label: "View",
          choices: [...new Set([...views.map((it) => it.name), name])].map((it) => [it, it]),
          value: name,
          onChange: (name) => go("edit", { name }),
        }),
        view && h(RunInputs, { names: view.parameters, value: inputs, onChange: setInputs }),
        h(
          "span",
          { class: "muted clip address" },
          "Corrections lie over the rule's output, in every later run and export.",
        ),
      ),
    main(),
  );
}

/** @param {{ view: Api.Summary, inputs: Api.Inputs }} props */
function Records({ view, inputs: typedInputs }) {
  const path = viewPath(view.name);
  const revision = useRevision("views");
  const given = useSettled(JSON.stringify(typedInputs));
  /** @type {Api.Inputs} */
  const inputs = JSON.parse(given);
  // Apart from the run, so that they can be undone even if the view does not run.
  const listed = useRequest((signal) => api.get(`${path}/corrections`, { signal }), [], revision);
  const running = useRequest(
    (signal) => api.post(`${path}/run`, { ...inputs, record: false }, { signal }),
    [given],
    revision,
  );
  /** @type {Api.Correction[]} */
  const corrections = listed.data ?? [];
  /** @type {Api.Run | undefined} */
  const table = running.data;
  const [typed] = useTyped(view.name);
  const [opened, setOpened] = useState(
    /** @type {(import("./record.js").Opened & { given: string }) | null} */ (null),
  );
  const record = opened?.given === given ? opened : null;
  const rows = useRef(/** @type {HTMLDivElement | null} */ (null));

  /** @param {Api.Row} row */
  const idOfRow = (row) => idOf(keyOf(row, table?.columns ?? [], view.key));
  const saved = new Map(corrections.map((it) => [idOf(it.key), it.values]));
  /** @param {Api.Row} row @param {string} column */
  const cellClass = (row, column) =>
    Object.entries({ corrected: saved.get(idOfRow(row)), unsaved: typed[idOfRow(row)] })
      .filter(([, values]) => values && Object.hasOwn(values, column))
      .map(([look]) => look)
      .join(" ");

  /** The row as the table has it now, with what others have corrected. @param {import("./record.js").Opened} opened */
  function latest({ row, result }) {
    const isAlike = `${table?.columns}` === `${result.columns}`;
    const found = isAlike ? (table?.rows ?? []).filter((it) => idOfRow(it) === idOfRow(row)) : [];
    return found.length === 1 && !found[0].is_cut && !row.is_cut ? found[0] : row;
  }

  /** Gives the keyboard back to the row, unless another was opened meanwhile. */
  function close() {
    setOpened((now) => {
      if (now !== record) return now;
      /** @type {HTMLElement | null | undefined} */ (
        rows.current?.querySelector(`[data-stop="${record?.index}"]`)
      )?.focus();
      return null;
    });
  }

  return h(
    "div",
    { class: "screen grow" },
    h(
      "div",
      { ref: rows, class: "column grow viewer" },
      h(
        "div",
        { role: "status" },
        table &&
          table.run.problems.length > 0 &&
          h(Notice, { tone: "bad", title: "These rows fail the view's checks", lines: table.run.problems }),
        table && table.run.warnings.length > 0 && h(Notice, { tone: "warn", lines: table.run.warnings }),
      ),
      table
        ? h(ResultTable, {
            result: table,
            name: view.name,
            isStale: running.isLoading,
            action: mayEdit() ? "Edit" : "Show",
            clicksRows: true,
            cellClass,
            isCurrent: (row) => record !== null && idOfRow(row) === idOfRow(record.row),
            onRow: (row, index, result) => setOpened({ row, index, result, given }),
          })
        : h(Pending, { of: running, waiting: "Running the view…", failure: "The view does not run" }),
    ),
    h(
      "aside",
      { class: "column panel" },
      h(
        "div",
        { class: "record column" },
        record
          ? h(RecordForm, {
              key: record,
              view,
              opened: { ...record, row: latest(record) },
              variables: inputs.variables,
              onClose: close,
              onChange: () => announce("views"),
            })
          : h(
              Empty,
              { title: "No record chosen" },
              mayEdit() ? "Click a row to correct it or to hide it." : "Only an editor can correct records.",
            ),
      ),
      listed.data &&
        h(Corrections, {
          name: view.name,
          corrections,
          columns: table?.count ? table.columns : undefined,
          variables: inputs.variables,
        }),
    ),
  );
}
