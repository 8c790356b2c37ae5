// Query: write XQuery, and see its rows and its plan.
import { api, mayEdit } from "../parts/api.js";
import { CANCELLED, cancellable } from "../parts/cancellable.js";
import { bar, button, empty, fill, h, spacer, tabs } from "../parts/dom.js";
import { draft } from "../parts/drafts.js";
import { queryEditor } from "../parts/editor.js";
import { resultTable } from "../parts/result-table.js";
import { externalNames, runInputs } from "../parts/run-inputs.js";
import { saveViewDialog } from "../parts/save-view.js";

const EXAMPLE = `for $page in collection()
return map {
  "url": pb:url($page),
  "title": pb:text(($page//title)[1]),
  "links": count($page//a[@href])
}`;

export function queryScreen() {
  const kept = draft(["query"], localStorage);
  let last;
  const runner = cancellable("Run", run, { title: "Ctrl+Enter" });
  const editor = queryEditor({ onrun: () => runner.run(), onedit });
  const inputs = runInputs();
  const asOf = h("input", { type: "date" });
  const status = h("span", { class: "muted" });
  const plan = h("pre", { class: "plan scroll grow", tabindex: 0, hidden: true }, "Run a query to see how it ran.");
  const result = resultTable();
  const mode = tabs(["Result", "Plan"], (label) => {
    result.element.hidden = label !== "Result";
    plan.hidden = label !== "Plan";
  });
  const save = () =>
    saveViewDialog({ query: editor.text, given: inputs.values, result: last?.query === editor.text ? last.answer : null });

  function onedit() {
    kept.set(editor.text);
    inputs.show(externalNames(editor.text));
  }

  async function run(signal) {
    const [query, started] = [editor.text, performance.now()];
    editor.clearError();
    fill(status, "Running…");
    // The rows at hand are another query's, and must not pass for this one's if it is cancelled.
    result.showInstead(null);
    fill(plan);
    try {
      const answer = await api.post("query", { query, ...inputs.values, as_of: asOf.value || null }, { signal });
      fill(status, `${Math.round(performance.now() - started)} ms`);
      fill(plan, answer.plan);
      last = { query, answer };
      await result.show(answer);
    } catch (error) {
      if (signal.aborted) return signal.reason === CANCELLED && fill(status, "Cancelled");
      fill(status);
      editor.showError(error);
      result.showInstead(empty("No result", "The query failed."));
    }
  }

  editor.text = kept.get() ?? EXAMPLE;
  onedit();
  result.showInstead(empty("Ask across all pages",
    ["Any XPath or XQuery 3.1 will do, from ", h("code", {}, "//h1"), " up. A map for each row makes a table."],
    [h("kbd", {}, "Ctrl"), " + ", h("kbd", {}, "Enter"), " runs it."]));

  return {
    element: h("div", { class: "screen column" },
      h("div", { class: "query-text column" }, editor.element),
      bar(runner.element, inputs.element, h("label", { class: "row muted" }, "As of", asOf),
        status, spacer(), mode, mayEdit() && button("Save as view", save)),
      result.element,
      plan),
    show: inputs.refresh,
  };
}
