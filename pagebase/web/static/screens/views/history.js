// A view's recorded runs: charts above a table.
import { h } from "../../core/preact.js";
import { colourAt, number, percent, time } from "../../core/words.js";
import { Chart } from "../../parts/chart.js";
import { Button, Empty } from "../../parts/controls.js";
import { TableHead } from "../../parts/result-table.js";

/** @type {Record<string, string>} */
const TONES = { good: "good", accepted: "warn", failed: "bad", broken: "bad", stopped: "warn" };
const MOST_LISTED = 500;
const MOST_CHARTED = 60;

/** @param {string | null} status */
export const statusBadge = (status) =>
  h("span", { class: `badge ${TONES[status ?? ""] ?? ""}` }, status ?? "not run");

/** @param {Api.Inputs} inputs */
export const inputsOf = ({ variables, collection }) =>
  [
    ...Object.entries(variables)
      .sort()
      .map(([name, value]) => `$${name} = ${value}`),
    collection,
  ]
    .filter(Boolean)
    .join(", ");

/** Those with these variables and this collection, which alone compare with each other. @param {Api.Inputs} inputs @param {Api.Recorded[]} runs */
export const runsWith = (inputs, runs) => runs.filter((it) => inputsOf(it) === inputsOf(inputs));

/** @param {{ runs: Api.Recorded[], onRows: (run: Api.Recorded) => void, onChanges: (run: Api.Recorded) => void }} props */
export function RunHistory({ runs, onRows, onChanges }) {
  if (!runs.length)
    return h(Empty, { title: "No runs yet" }, "Each run that an editor starts is checked and recorded here.");
  const rows = runs
    .slice(-MOST_LISTED)
    .reverse()
    .map((run) =>
      h(
        "tr",
        { key: run.run },
        [run.run, time(run.time), statusBadge(run.status), number(run.rows), run.revision, inputsOf(run)].map(
          (it) => h("td", {}, it),
        ),
        h(
          "td",
          { class: "problems" },
          run.problems.map((it) => h("div", {}, it)),
        ),
        h(
          "td",
          {},
          run.has_rows && h(Button, { class: "link", onClick: () => onRows(run) }, "Rows"),
          run.has_rows &&
            runsWith(run, runs)[0] !== run &&
            h(Button, { class: "link", onClick: () => onChanges(run) }, "Changes"),
        ),
      ),
    );
  return h(
    "div",
    { class: "scroll grow" },
    h(RunCharts, { runs: runsWith(runs[runs.length - 1], runs).slice(-MOST_CHARTED) }),
    h(
      "table",
      {},
      h(TableHead, { names: ["Run", "Time", "Checks", "Rows", "Revision", "Given", "Problems", ""] }),
      h("tbody", {}, rows),
    ),
  );
}

/** @param {{ runs: Api.Recorded[] }} props */
function RunCharts({ runs }) {
  const points = runs.map((run) => ({
    time: run.time,
    title: `Run ${run.run}`,
    isBad: run.status === "failed",
  }));
  const most = Math.max(2, ...runs.map((run) => run.rows));
  const counts = [{ name: "rows", colour: colourAt(0), values: runs.map((run) => run.rows) }];
  const columns = [...new Set(runs.flatMap((run) => Object.keys(run.fill)))];
  const rates = columns.map((name, i) => ({
    name,
    colour: colourAt(i),
    values: runs.map((run) => run.fill[name] ?? 0),
  }));
  const legend = rates.map(({ name, colour, values }) =>
    h(
      "span",
      { class: "swatch", style: { "--colour": colour } },
      `${name} `,
      h("small", {}, percent(values[values.length - 1])),
    ),
  );
  return h(
    "div",
    { class: "charts" },
    h(
      "figure",
      {},
      h("figcaption", {}, h("h3", {}, "Rows")),
      h(Chart, { label: "rows, run by run", points, lines: counts, top: most + (most % 2), format: number }),
    ),
    h(
      "figure",
      {},
      h("figcaption", {}, h("h3", {}, "Filled"), legend),
      h(Chart, { label: `${columns.join(", ")}, run by run`, points, lines: rates, top: 1, format: percent }),
    ),
  );
}
