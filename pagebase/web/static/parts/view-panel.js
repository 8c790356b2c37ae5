// One view: its rows, its history, what changed, and its query.
import { api, latestOnly, mayEdit } from "./api.js";
import { cancellable } from "./cancellable.js";
import { dialog } from "./dialog.js";
import { bar, button, empty, fill, h, link, notice, setOptions, spacer, tabs, toast } from "./dom.js";
import { draft } from "./drafts.js";
import { queryEditor } from "./editor.js";
import { resultTable } from "./result-table.js";
import { runHistory } from "./run-history.js";
import { chosenFor, inputsFor, runInputs } from "./run-inputs.js";
import { saveViewDialog, viewPath } from "./save-view.js";
import { time } from "./words.js";

const TONES = { added: "good", removed: "bad", changed: "warn" };

/** `onchange` is called when the list of views is out of date. */
export function viewPanel(view, parameters, onchange) {
  const path = viewPath(view.name);
  let runs = [];
  let shown;
  const latest = latestOnly();
  const runner = cancellable("Run", run);
  const inputs = runInputs();
  inputs.element.addEventListener("change", () => chosenFor(view.name).set(inputs.values));
  const unsaved = draft(["view", view.name]);
  let basedOn = unsaved.get()?.basedOn ?? view.revision;
  const about = h("span", { class: "muted clip" });
  const checks = h("div", { role: "status" });
  const caption = h("span", { class: "muted" });
  const rows = resultTable({ extras: caption });
  const history = h("div", { class: "scroll grow" });
  const [older, newer] = ["Older run", "Newer run"].map((label) => h("select", { "aria-label": label, onchange: () => compare(older.value, newer.value) }));
  const tally = h("span", { class: "row" });
  const changes = resultTable({ decorate: (row, [first]) => first.classList.add(TONES[row.cells[0]]) });
  const comparing = bar("From", older, "to", newer, tally);
  const editor = queryEditor({ readOnly: !mayEdit(), onrun: () => mayEdit() && saveQuery(), onedit });
  const unsavedNote = h("span", { class: "row" }, h("span", { class: "badge warn" }, "not saved"), button("Discard", discard, { class: "link" }));
  const panes = {
    Rows: rows.element,
    History: history,
    Changes: h("div", { class: "column grow" }, comparing, changes.element),
    Query: h("div", { class: "column grow" }, editor.element, mayEdit() && bar(unsavedNote, spacer(), button("Save revision", saveQuery))),
  };
  const mode = tabs(Object.keys(panes), (label) => (turnTo(label), label === "Changes" && compare()));

  function turnTo(label) {
    mode.choose(label);
    for (const [name, pane] of Object.entries(panes)) pane.hidden = name !== label;
  }

  async function run(signal, accept = false) {
    let answer;
    try {
      answer = await api.post(`${path}/run`, { ...inputs.values, accept }, { signal });
    } catch (error) {
      if (signal.aborted) return;
      latest(null);
      rows.showInstead(null);
      return fill(checks, notice("bad", h("strong", {}, "The view does not run"), error.message, error.page && `On the page ${error.page}`));
    }
    const { number, status, problems, warnings } = answer.run;
    turnTo("Rows");
    await showRows(answer, number ? `run ${number}, just now` : "not recorded");
    showChecks(status, problems, warnings);
    await Promise.all([loadRuns(), onchange()]);
  }

  async function showRows(answer, words) {
    latest(null); // A recorded run that is still on its way must not replace these.
    shown = answer;
    fill(caption, words);
    await rows.show(answer, view.name);
  }

  async function showRecorded({ run: number, time: when, status, problems, revision }) {
    const [answer, corrections] = await latest(Promise.all([api.get(`${path}/runs/${number}`), api.get(`${path}/corrections`)]));
    const newer = [
      revision !== view.revision && `revision ${view.revision}`,
      corrections.some((it) => new Date(it.time) > new Date(when)) && "the last corrections",
    ].filter(Boolean);
    await showRows(answer, `run ${number}, ${time(when)}`);
    showChecks(status, problems, newer.length ? [`These rows are from before ${newer.join(" and ")}. Run the view for fresh ones.`] : []);
  }

  function showChecks(status, problems, warnings) {
    const accept = () => runner.run(true);
    fill(checks,
      status === "failed" && h("div", { class: "notice bad row" },
        h("div", { class: "grow" }, h("strong", {}, "This run failed its checks"), problems.map((it) => h("div", {}, it))),
        mayEdit() && button("Run and accept", accept, { title: "Take the change as intended" })),
      warnings.length > 0 && notice("warn", warnings));
  }

  async function loadRuns() {
    runs = await api.get(`${path}/runs`);
    const onrows = (run) => showRecorded(run).then(() => turnTo("Rows"));
    const onchanges = ({ run: number }) => (turnTo("Changes"), compare(null, number));
    fill(history, runHistory(runs, { onrows, onchanges }));
  }

  async function compare(old, last) {
    const choices = runs.filter((it) => it.has_rows).map((it) => [it.run, `run ${it.run}, ${time(it.time)}`]);
    comparing.hidden = choices.length < 2;
    if (comparing.hidden) return changes.showInstead(empty("Nothing to compare yet", "After a second run, what changed shows here."));
    for (const select of [older, newer]) setOptions(select, choices);
    const diff = await api.get(`${path}/diff`, { old, new: last });
    [older.value, newer.value] = [diff.compared.old, diff.compared.new];
    fill(tally, Object.entries(TONES).map(([kind, tone]) =>
      h("span", { class: `badge ${diff.compared[kind] ? tone : ""}` }, `${diff.compared[kind]} ${kind}`)));
    if (diff.count) await changes.show(diff, `${view.name}-changes`);
    else changes.showInstead(empty("No changes", "Both runs gave the same records."));
  }

  function describe() {
    fill(about, [view.description, view.key.length && `key: ${view.key.join(", ")}`].filter(Boolean).join(" · "));
    inputs.show(parameters);
  }

  async function reload() {
    view = await api.get(path);
    if (unsavedNote.hidden) discard();
    parameters = (await onchange()).find((it) => it.name === view.name).parameters;
    describe();
  }

  function onedit() {
    unsavedNote.hidden = editor.text === view.query;
    unsaved.set(unsavedNote.hidden ? null : { text: editor.text, basedOn });
  }

  function discard() {
    [editor.text, basedOn] = [view.query, view.revision];
    onedit();
  }

  async function saveQuery() {
    const query = editor.text;
    editor.clearError();
    try {
      basedOn = (await api.put(path, { query, based_on: basedOn })).revision;
    } catch (error) {
      if (error.status !== 409) return editor.showError(error);
      await reload();
      basedOn = view.revision;
      return editor.showError({ message: `Revision ${basedOn} was saved meanwhile. Discard your text to see it, or save again to replace it.` });
    }
    await reload();
    if (editor.text === query && query !== view.query) editor.text = view.query;
    onedit();
    toast(`Saved as revision ${view.revision}.`);
  }

  async function settings() {
    await reload();
    const before = view.revision;
    saveViewDialog({
      query: view.query, result: shown, view,
      async onsaved() {
        await reload();
        if (basedOn === before) basedOn = view.revision;
        onedit();
      },
    });
  }

  const remove = () =>
    dialog(`Remove ${view.name}?`, h("p", {}, "Its runs and corrections are erased with it."), "Remove", async () => {
      await api.delete(path);
      for (const each of [unsaved, chosenFor(view.name)]) each.set(null);
      location.hash = link("views", { removed: view.name });
    });

  editor.text = unsaved.get()?.text ?? view.query;
  onedit();
  describe();
  turnTo(unsavedNote.hidden ? "Rows" : "Query");
  rows.showInstead(null);
  runner.element.inert = true; // Until its inputs are there.

  return {
    get view() {
      return view;
    },
    element: h("section", { class: "column grow" },
      h("div", { class: "bar heading" },
        h("h1", {}, view.name), about, spacer(),
        h("a", { class: "button", href: link("edit", { name: view.name }) }, mayEdit() ? "Correct records" : "Corrections"),
        mayEdit() && [button("Settings", settings), button("Remove", remove)]),
      bar(runner.element, inputs.element, spacer(), mode),
      checks,
      Object.values(panes)),
    async load() {
      await loadRuns();
      await inputs.take(inputsFor(view.name, runs));
      runner.element.inert = false;
      if (runs.at(-1)?.has_rows) await showRecorded(runs.at(-1));
      else rows.showInstead(empty("Not run yet", "Run the view to see its rows. Later runs are checked against this one."));
    },
  };
}
