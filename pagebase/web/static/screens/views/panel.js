// One view: its rows, its history, what changed, and its query.
import { api, viewPath } from "../../core/api.js";
import { h, useState } from "../../core/preact.js";
import { announce, useAction, useRequest } from "../../core/requests.js";
import { link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { time } from "../../core/words.js";
import { Bar, Button, Empty, Notice, Pending, RunButton, spacer, Tabs } from "../../parts/controls.js";
import { DialogButton } from "../../parts/form.js";
import { ResultTable } from "../../parts/result-table.js";
import { bound, RunInputs, useViewInputs } from "../../parts/run-inputs.js";
import { RunChanges } from "./changes.js";
import { RemoveDialog, SettingsDialog, useUnsavedQuery, ViewQuery } from "./definition.js";
import { RunHistory } from "./history.js";

/** @param {{ view: Api.View, runs: Api.Recorded[], corrections: Api.Correction[], parameters: string[] }} props */
export function ViewPanel({ view, runs, corrections, parameters }) {
  const path = viewPath(view.name);
  const [unsaved] = useUnsavedQuery(view.name);
  const [mode, setMode] = useState(unsaved ? "Query" : "Rows");
  const [inputs, setInputs] = useViewInputs(view.name, runs);
  // The runs that were picked in the history, to see their rows and their changes.
  const [picked, setPicked] = useState(/** @type {{ rows?: Api.Recorded, changes?: number }} */ ({}));

  const runner = useAction(async (signal, /** @type {boolean} */ accept) => {
    setPicked({});
    setMode("Rows");
    /** @type {Api.Run} */
    const answer = await api
      .post(`${path}/run`, { ...bound(inputs, parameters), accept }, { signal })
      .finally(() => announce("views"));
    return answer;
  });
  const fresh = picked.rows ? undefined : runner.data;
  const isRunShown = !picked.rows && (runner.isBusy || runner.data || runner.error);
  const recorded =
    picked.rows ?? (isRunShown ? runs.find((it) => it.run === fresh?.run.number) : runs.at(-1));
  const stored = useRequest(
    !isRunShown && recorded?.has_rows && ((signal) => api.get(`${path}/runs/${recorded.run}`, { signal })),
    [recorded?.run],
  );
  /** @type {Api.Table | undefined} */
  const table = fresh ?? stored.data;
  const outcome = fresh?.run ?? recorded;
  const warnings = [
    ...(fresh?.run.warnings ?? []),
    ...(recorded ? outdated(recorded, view, corrections) : []),
  ];

  function rows() {
    if (runner.isBusy) return h(Pending, { of: {}, waiting: "Running…" });
    if (runner.error && !picked.rows) return null;
    if (!table && !recorded?.has_rows)
      return h(
        Empty,
        { title: "Not run yet" },
        "Run the view to see its rows. Later runs are checked against this one.",
      );
    if (!table) return h(Pending, { of: stored });
    const caption = fresh
      ? fresh.run.number
        ? `run ${fresh.run.number}, just now`
        : "not recorded"
      : recorded && `run ${recorded.run}, ${time(recorded.time)}`;
    return h(
      ResultTable,
      { key: table.id, result: table, name: view.name },
      h("span", { class: "muted" }, caption),
    );
  }

  /** @param {string} label @param {typeof picked} next */
  function turnTo(label, next) {
    setMode(label);
    setPicked({ ...picked, ...next });
  }

  return h(
    "section",
    { class: "column grow viewer" },
    h(Heading, { view, table }),
    h(
      Bar,
      {},
      h(
        RunButton,
        { isBusy: runner.isBusy, onRun: () => void runner.run(false), onCancel: runner.cancel },
        "Run",
      ),
      h(RunInputs, { names: parameters, value: inputs, onChange: setInputs }),
      spacer(),
      h(Tabs, {
        labels: ["Rows", "History", "Changes", "Query"],
        value: mode,
        onChange: (label) => turnTo(label, { changes: undefined }),
      }),
    ),
    h(
      "div",
      { role: "status" },
      runner.error &&
        h(
          Notice,
          { tone: "bad", title: "The view does not run", lines: [runner.error.message] },
          runner.error.details.page && `On the page ${runner.error.details.page}`,
        ),
      outcome?.status === "failed" &&
        h(
          Notice,
          { tone: "bad", title: "This run failed its checks", lines: outcome.problems },
          mayEdit() &&
            h(
              Button,
              { title: "Take the change as intended", onClick: () => runner.run(true) },
              "Run and accept",
            ),
        ),
      warnings.length > 0 && h(Notice, { tone: "warn", lines: warnings }),
    ),
    h("div", { class: "column grow", hidden: mode !== "Rows" }, rows()),
    mode === "History" &&
      h(RunHistory, {
        runs,
        onRows: (run) => turnTo("Rows", { rows: run }),
        onChanges: ({ run }) => turnTo("Changes", { changes: run }),
      }),
    mode === "Changes" && h(RunChanges, { name: view.name, runs, newer: picked.changes }),
    mode === "Query" && h(ViewQuery, { view }),
  );
}

/** A warning, if the view has changed since this run. @param {Api.Recorded} run @param {Api.View} view @param {Api.Correction[]} corrections */
function outdated(run, view, corrections) {
  const newer = [
    run.revision !== view.revision && `revision ${view.revision}`,
    corrections.some((it) => new Date(it.time) > new Date(run.time)) && "the last corrections",
  ].filter(Boolean);
  return newer.length
    ? [`These rows are from before ${newer.join(" and ")}. Run the view for fresh ones.`]
    : [];
}

/** @param {{ view: Api.View, table?: Api.Table }} props */
function Heading({ view, table }) {
  const { name, description, key } = view;
  return h(
    "div",
    { class: "bar heading" },
    h("h1", { class: "clip" }, name),
    h(
      "span",
      { class: "muted clip" },
      [description, key.length && `key: ${key.join(", ")}`].filter(Boolean).join(" · "),
    ),
    spacer(),
    h("a", { class: "button", href: link("edit", { name }) }, mayEdit() ? "Correct records" : "Corrections"),
    mayEdit() &&
      h(DialogButton, { dialog: (onClose) => h(SettingsDialog, { name, table, onClose }) }, "Settings"),
    mayEdit() && h(DialogButton, { dialog: (onClose) => h(RemoveDialog, { name, onClose }) }, "Remove"),
  );
}
