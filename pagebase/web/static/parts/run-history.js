// A view's recorded runs: charts above a table.
import { button, cells, empty, h, table } from "./dom.js";
import { runCharts } from "./chart.js";
import { number, time } from "./words.js";

const TONES = { good: "good", accepted: "warn", failed: "bad" };
const MOST_LISTED = 500;

export const statusBadge = (status) => h("span", { class: `badge ${TONES[status] ?? ""}` }, status ?? "not run");

const inputsOf = ({ variables, collection }) =>
  [...Object.entries(variables).map(([name, value]) => `$${name} = ${value}`), collection].filter(Boolean).join(", ");

/** Those with the same variables and collection as this one, which alone compare with it. */
export const runsLike = (run, runs) => runs.filter((it) => inputsOf(it) === inputsOf(run));

export function runHistory(runs, { onrows, onchanges }) {
  if (!runs.length) return empty("No runs yet", "Each run that an editor starts is checked and recorded here.");
  const row = (run) =>
    h("tr", {},
      cells(run.run, time(run.time), statusBadge(run.status), number(run.rows), run.revision, inputsOf(run)),
      h("td", { class: "problems" }, run.problems.map((it) => h("div", {}, it))),
      cells(run.has_rows && [
        button("Rows", () => onrows(run), { class: "link" }),
        runsLike(run, runs)[0] !== run && button("Changes", () => onchanges(run), { class: "link" }),
      ]));
  return [
    runCharts(runsLike(runs.at(-1), runs)),
    table(["Run", "Time", "Checks", "Rows", "Revision", "Given", "Problems", ""], runs.slice(-MOST_LISTED).reverse().map(row)),
  ];
}
