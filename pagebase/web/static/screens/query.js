// Query: write XQuery, and see its rows and its plan.
import { api } from "../core/api.js";
import { useDraft } from "../core/drafts.js";
import { h, useState } from "../core/preact.js";
import { useRequest } from "../core/requests.js";
import { mayEdit } from "../core/session.js";
import { number } from "../core/words.js";
import { Bar, Empty, Pending, RunButton, spacer, Tabs } from "../parts/controls.js";
import { QueryEditor } from "../parts/editor.js";
import { DialogButton } from "../parts/form.js";
import { ResultTable } from "../parts/result-table.js";
import { bound, externalNames, NO_INPUTS, RunInputs } from "../parts/run-inputs.js";
import { SaveViewDialog } from "../parts/save-view.js";

const EXAMPLE = `for $page in collection()
return map {
  "url": pb:url($page),
  "title": pb:text(($page//title)[1]),
  "links": count($page//a[@href])
}`;

/** @param {object} question @param {AbortSignal} signal */
async function ask(question, signal) {
  const started = performance.now();
  /** @type {Api.Table} */
  const table = await api.post("query", question, { signal });
  return { table, milliseconds: Math.round(performance.now() - started) };
}

export function QueryScreen() {
  const [query, setQuery] = useDraft(["query"], EXAMPLE, localStorage);
  const [inputs, setInputs] = useDraft(["query inputs"], NO_INPUTS);
  const [asOf, setAsOf] = useDraft(["query as of"], "");
  const [mode, setMode] = useState("Result");
  const names = externalNames(query);
  const given = bound(inputs, names);
  const question = { query, ...given, as_of: asOf || null };

  const [asked, setAsked] = useState(/** @type {{ question: typeof question, run: number } | null} */ (null));
  const answer = useRequest(asked && ((signal) => ask(asked.question, signal)), [asked]);
  const isAsAsked = JSON.stringify(asked?.question) === JSON.stringify(question);
  const run = () => (answer.isLoading && isAsAsked) || setAsked({ question, run: (asked?.run ?? 0) + 1 });
  const table = answer.data?.table;

  function outcome() {
    if (!asked) return h(Welcome, {});
    if (answer.isCancelled) return h(Empty, { title: "Cancelled" });
    if (answer.error) return h(Empty, { title: "No result" }, "The query failed.");
    if (!table) return h(Pending, { of: answer, waiting: "Running…" });
    return [
      h(
        "div",
        { class: "column grow", hidden: mode !== "Result" },
        h(
          ResultTable,
          { key: table.id, result: table },
          !isAsAsked && h("span", { class: "badge warn" }, "from before your changes"),
        ),
      ),
      mode === "Plan" && h("pre", { class: "plan scroll grow", tabIndex: 0 }, table.plan),
    ];
  }

  /** @param {() => void} onClose */
  const saveDialog = (onClose) =>
    h(SaveViewDialog, { query, given, result: asked?.question.query === query ? table : undefined, onClose });
  return h(
    "div",
    { class: "column grow" },
    h(
      "div",
      { class: "query-text column" },
      h(QueryEditor, {
        value: query,
        onChange: setQuery,
        onRun: run,
        error: answer.error,
        collection: inputs.collection,
      }),
    ),
    h(
      Bar,
      {},
      h(RunButton, { isBusy: answer.isLoading, onRun: run, onCancel: answer.cancel }, "Run"),
      h(RunInputs, { names, value: inputs, onChange: setInputs }),
      h(
        "label",
        { class: "row muted" },
        "As of",
        h("input", { type: "date", value: asOf, onChange: (event) => setAsOf(event.currentTarget.value) }),
      ),
      answer.data && h("span", { class: "muted" }, `${number(answer.data.milliseconds)} ms`),
      spacer(),
      h(Tabs, { labels: ["Result", "Plan"], value: mode, onChange: setMode }),
      mayEdit() && h(DialogButton, { dialog: saveDialog }, "Save as view"),
    ),
    outcome(),
  );
}

const Welcome = () =>
  h(
    Empty,
    { title: "Ask across all pages" },
    h(
      "p",
      {},
      "Any XPath or XQuery 3.1 will do, from ",
      h("code", {}, "//h1"),
      " up. A map for each row makes a table.",
    ),
    h(
      "p",
      {},
      h("kbd", {}, "Ctrl"),
      " + ",
      h("kbd", {}, "Enter"),
      " runs it, and ",
      h("kbd", {}, "Ctrl"),
      " + ",
      h("kbd", {}, "Space"),
      " completes a name.",
    ),
  );
