// One view: its rows, its history, what changed, and its query.
import { api, mayEdit } from "./api.js";
import { cancellable } from "./cancellable.js";
import { dialog } from "./dialog.js";
import { bar, button, empty, fill, h, link, setOptions, spacer, tabs, toast } from "./dom.js";
import { queryEditor } from "./editor.js";
import { resultTable } from "./result-table.js";
import { runHistory } from "./run-history.js";
import { saveViewDialog, viewPath } from "./save-view.js";
import { variableInputs } from "./variables.js";
import { time } from "./words.js";

const TONES = { added: "good", removed: "bad", changed: "warn" };

/** `onchange` is called when the list of views is out of date. */
export function viewPanel(view, parameters, onchange) {
  const path = viewPath(view.name);
  let runs = [];
  let shown;
  const runner = cancellable("Run", run);
  const variables = variableInputs();
  const about = h("span", { class: "muted clip" });
  const checks = h("div", { role: "status" });
  const caption = h("span", { class: "muted" });
  const rows = resultTable({ extras: caption });
  const history = h("div", { class: "scroll grow" });
  const [older, newer] = ["Older run", "Newer run"].map((label) => h("select", { "aria-label": label, onchange: () => compare(older.value, newer.value) }));
  const tally = h("span", { class: "row" });
  const changes = resultTable({ decorate: (row, [first]) => first.classList.add(TONES[row.cells[0]]) });
  const comparing = bar("From", older, "to", newer, tally);
  const editor = queryEditor({ readOnly: !mayEdit(), onrun: () => mayEdit() && saveQuery() });
  const panes = {
    Rows: rows.element,
    History: history,
    Changes: h("div", { class: "column grow" }, comparing, changes.element),
    Query: h("div", { class: "column grow" }, editor.element, mayEdit() && bar(spacer(), button("Save revision", saveQuery))),
  };
  const mode = tabs(Object.keys(panes), (label) => (turnTo(label), label === "Changes" && compare()));

  function turnTo(label) {
    mode.choose(label);
    for (const [name, pane] of Object.entries(panes)) pane.hidden = name !== label;
  }

  async function run(signal, accept = false) {
    const answer = await api.post(`${path}/run`, { variables: variables.values, accept }, { signal });
    const { number, status, problems, warnings } = answer.run;
    await showRows(answer, number ? `run ${number}, just now` : "not recorded");
    showChecks(status, problems, warnings);
    await Promise.all([loadRuns(), onchange()]);
  }

  async function showRows(answer, words) {
    shown = answer;
    fill(caption, words);
    turnTo("Rows");
    await rows.show(answer, view.name);
  }

  async function showRecorded({ run: number, time: when, status, problems }) {
    await showRows(await api.get(`${path}/runs/${number}`), `run ${number}, ${time(when)}`);
    showChecks(status, problems, []);
  }

  function showChecks(status, problems, warnings) {
    const accept = () => runner.run(true);
    fill(checks,
      status === "failed" && h("div", { class: "notice bad row" },
        h("div", { class: "grow" }, h("strong", {}, "This run failed its checks"), problems.map((it) => h("div", {}, it))),
        mayEdit() && button("Run and accept", accept, { title: "Take the change as intended" })),
      warnings.length > 0 && h("div", { class: "notice warn" }, warnings.join("\n")));
  }

  async function loadRuns() {
    runs = await api.get(`${path}/runs`);
    const onchanges = ({ run: number }) => (turnTo("Changes"), compare(null, number));
    fill(history, runHistory(runs, { onrows: showRecorded, onchanges }));
  }

  async function compare(old, latest) {
    const choices = runs.filter((it) => it.has_rows).map((it) => [it.run, `run ${it.run}, ${time(it.time)}`]);
    comparing.hidden = choices.length < 2;
    if (comparing.hidden) return changes.showInstead(empty("Nothing to compare yet", "After a second run, what changed shows here."));
    for (const select of [older, newer]) setOptions(select, choices);
    const diff = await api.get(`${path}/diff`, { old, new: latest });
    [older.value, newer.value] = [diff.compared.old, diff.compared.new];
    fill(tally, Object.entries(TONES).map(([kind, tone]) =>
      h("span", { class: `badge ${diff.compared[kind] ? tone : ""}` }, `${diff.compared[kind]} ${kind}`)));
    if (diff.count) await changes.show(diff, `${view.name}-changes`);
    else changes.showInstead(empty("No changes", "Both runs gave the same records."));
  }

  function describe() {
    fill(about, [view.description, view.key.length && `key: ${view.key.join(", ")}`].filter(Boolean).join(" · "));
    variables.show(parameters);
  }

  async function reload() {
    view = await api.get(path);
    parameters = (await onchange()).find((it) => it.name === view.name).parameters;
    describe();
  }

  async function saveQuery() {
    editor.clearError();
    try {
      await api.put(path, { query: editor.text });
    } catch (error) {
      return editor.showError(error);
    }
    await reload();
    toast(`Saved as revision ${view.revision}.`);
  }

  const settings = () => saveViewDialog({ query: view.query, result: shown, view, onsaved: reload });
  const remove = () =>
    dialog(`Remove ${view.name}?`, h("p", {}, "Its runs and corrections are erased with it."), "Remove", async () => {
      await api.delete(path);
      location.hash = link("views", { removed: view.name });
    });

  editor.text = view.query;
  describe();
  turnTo("Rows");
  rows.showInstead(null);

  return {
    get view() {
      return view;
    },
    element: h("section", { class: "column grow" },
      h("div", { class: "bar heading" },
        h("h1", {}, view.name), about, spacer(),
        h("a", { class: "button", href: link("edit", { name: view.name }) }, mayEdit() ? "Correct records" : "Corrections"),
        mayEdit() && [button("Settings", settings), button("Remove", remove)]),
      bar(runner.element, variables.element, spacer(), mode),
      checks,
      Object.values(panes)),
    async load() {
      await loadRuns();
      if (runs.at(-1)?.has_rows) await showRecorded(runs.at(-1));
      else rows.showInstead(empty("Not run yet", "Run the view to see its rows. Later runs are checked against this one."));
    },
  };
}
