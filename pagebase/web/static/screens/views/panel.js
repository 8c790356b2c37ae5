// One view: its rows, its history, what changed, its schedule and its query.
import { h, useState } from "../../core/preact.js";
import { link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { Bar, Button, Empty, Notice, Pending, RunButton, spacer, Tabs } from "../../parts/controls.js";
import { DialogButton } from "../../parts/form.js";
import { ResultTable } from "../../parts/result-table.js";
import { bound, externalNames, RunInputs, useViewInputs } from "../../parts/run-inputs.js";
import { RunChanges } from "./changes.js";
import { RemoveDialog, SettingsDialog, useUnsavedQuery, ViewQuery } from "./definition.js";
import { RunHistory, runsWith } from "./history.js";
import { MatchReview } from "./match.js";
import { Repair } from "./repair.js";
import { Schedule, useSchedule } from "./schedule.js";
import { useShownRun } from "./shown-run.js";
import { ValueHistory } from "./values.js";

/**
 * `isStale` says that the view and its runs are being asked for again.
 * @param {{ view: Api.View, runs: Api.Recorded[], parameters: string[], readers: string[], isStale: boolean }} props
 */
export function ViewPanel({ view, runs, parameters, readers, isStale }) {
  const [unsaved] = useUnsavedQuery(view.name);
  const [mode, setMode] = useState(unsaved ? "Query" : "Rows");
  const [inputs, setInputs] = useViewInputs(view.name, runs);
  // The runs that were picked in the history, to see their rows and their changes.
  const [picked, setPicked] = useState(/** @type {{ rows?: Api.Recorded, changes?: Api.Recorded }} */ ({}));
  const names = [...new Set([...parameters, ...externalNames(unsaved?.text ?? "")])];
  const given = bound(inputs, names);
  const shown = useShownRun({ view, runs, given, draft: unsaved?.text, picked: picked.rows });
  const schedule = useSchedule(view.name);
  const own = runsWith(given, runs).filter((it) => it.has_rows);
  const good = own.filter((it) => it.status !== "failed");
  const lastGood = good.at(-1);

  /** @param {string} label @param {typeof picked} next */
  function turnTo(label, next = {}) {
    setMode(label);
    setPicked(next);
  }

  /** @param {string[]} [accept] */
  function run(accept) {
    turnTo("Rows");
    shown.run(accept);
  }

  function rows() {
    const { table, recorded } = shown;
    if (table)
      return h(
        ResultTable,
        { key: recorded?.run, result: table, name: view.name, isStale: isStale || shown.isRunning },
        h("span", { class: "muted" }, shown.caption),
      );
    if (shown.isRunning) return h(Pending, { of: {}, waiting: "Running…" });
    if (shown.error) return null;
    if (recorded?.has_rows) return h(Pending, { of: shown.stored });
    if (recorded) return h(Empty, { title: `The rows of run ${recorded.run} were erased` });
    return h(
      Empty,
      { title: runs.length ? "Not run with these choices yet" : "Not run yet" },
      "Run the view to see its rows. Later runs are checked against this one.",
    );
  }

  // What was picked in the history, or tried without saving, is not what these would act on.
  const mayMend = mayEdit() && !picked.rows && !unsaved && mode !== "Repair";
  const repair =
    mayMend &&
    lastGood &&
    view.language !== "match" &&
    h(Button, { title: "Propose a new rule", onClick: () => turnTo("Repair") }, "Repair");
  const { error, outcome, warnings } = shown;
  const newer = picked.changes ?? own.at(-1);
  const review = view.language === "match" && mayEdit() ? ["Review"] : [];

  return h(
    "section",
    { class: "column grow viewer" },
    h(Heading, { view, table: shown.table, readers }),
    h(
      Bar,
      {},
      h(RunButton, { isBusy: shown.isBusy, onRun: () => run(), onCancel: shown.cancel }, "Run"),
      h(RunInputs, {
        names,
        value: inputs,
        onChange: (next) => {
          setInputs(next);
          turnTo(mode === "Repair" ? "Rows" : mode);
        },
      }),
      spacer(),
      h(Tabs, {
        labels: ["Rows", ...review, "History", "Changes", "Values", "Schedule", "Query"],
        value: mode,
        onChange: turnTo,
      }),
    ),
    h(
      "div",
      { role: "status", class: "outcome" },
      error &&
        h(
          Notice,
          { tone: "bad", title: "The view does not run", lines: [error.message] },
          error.details.page && h("div", {}, `On the page ${error.details.page}`),
          repair,
        ),
      outcome?.status === "failed" && [
        h(Notice, { tone: "bad", title: "This run failed its checks", lines: outcome.problems }),
        mayMend &&
          h(
            "div",
            { class: "row bad remedies" },
            repair,
            h(
              Button,
              { title: "Take these changes as intended", onClick: () => run(outcome.problems) },
              "Run and accept",
            ),
          ),
      ],
      warnings.length > 0 && mode === "Rows" && h(Notice, { tone: "warn", lines: warnings }),
    ),
    h("div", { class: "column grow", hidden: mode !== "Rows" }, rows()),
    mode === "Review" && h(MatchReview, { name: view.name, variables: given.variables }),
    mode === "Repair" && lastGood && h(Repair, { view, given, good: lastGood, onLeave: turnTo }),
    mode === "History" &&
      h(RunHistory, {
        runs,
        onRows: (run) => turnTo("Rows", { rows: run }),
        onChanges: (run) => turnTo("Changes", { changes: run }),
      }),
    mode === "Changes" && h(RunChanges, { key: newer?.time, name: view.name, runs, newer }),
    mode === "Values" && h(ValueHistory, { view, runs: good }),
    mode === "Schedule" && h(Schedule, { view, parameters, given, schedule }),
    mode === "Query" && h(ViewQuery, { view }),
  );
}

/** @param {{ view: Api.View, table?: Api.Table, readers: string[] }} props */
function Heading({ view, table, readers }) {
  const { name, description, key, checks } = view;
  const facts = [
    description,
    key.length && `key: ${key.join(", ")}`,
    checks.length && `checks: ${checks.join("; ")}`,
  ];
  const about = facts.filter(Boolean).join(" · ");
  return h(
    "div",
    { class: "bar heading" },
    h("h1", { class: "clip" }, name),
    h("span", { class: "muted clip address", title: about }, about),
    spacer(),
    h("a", { class: "button", href: link("edit", { name }) }, mayEdit() ? "Correct records" : "Corrections"),
    mayEdit() && [
      h(DialogButton, { dialog: (onClose) => h(SettingsDialog, { name, table, onClose }) }, "Settings"),
      h(DialogButton, { dialog: (onClose) => h(RemoveDialog, { name, readers, onClose }) }, "Remove"),
    ],
  );
}
