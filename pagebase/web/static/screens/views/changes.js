// What differs between two runs of a view.
import { api, viewPath } from "../../core/api.js";
import { h, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { time } from "../../core/words.js";
import { Bar, Empty, Pending, Select } from "../../parts/controls.js";
import { ResultTable } from "../../parts/result-table.js";

/** @type {Record<string, string>} */
const TONES = { added: "good", removed: "bad", changed: "warn" };

/** By default the server compares the last run with the one before it. @param {{ name: string, runs: Api.Recorded[], newer?: number }} props */
export function RunChanges({ name, runs, newer }) {
  const [parameters, setParameters] = useState(
    /** @type {{ old?: number, new?: number }} */ ({ new: newer }),
  );
  /** @type {[number, string][]} */
  const choices = runs.filter((it) => it.has_rows).map((it) => [it.run, `run ${it.run}, ${time(it.time)}`]);
  const compared = useRequest(
    choices.length > 1 && ((signal) => api.get(`${viewPath(name)}/diff`, { parameters, signal })),
    [parameters, runs.at(-1)?.run],
  );
  if (choices.length < 2)
    return h(Empty, { title: "Nothing to compare yet" }, "After a second run, what changed shows here.");

  /** @type {Api.Diff | undefined} */
  const diff = compared.data;
  const pair = {
    old: diff?.compared.old ?? parameters.old ?? choices[0][0],
    new: diff?.compared.new ?? parameters.new ?? choices[choices.length - 1][0],
  };
  const counts = diff && Object.entries(diff.compared).filter(([kind]) => kind in TONES);

  function rows() {
    if (!diff) return h(Pending, { of: compared, failure: "These runs cannot be compared" });
    if (!diff.count) return h(Empty, { title: "No changes" }, "Both runs gave the same records.");
    return h(ResultTable, {
      key: diff.id,
      result: diff,
      name: `${name}-changes`,
      cellClass: (row, column) => (column === diff.columns[0] ? TONES[row.cells[0] ?? ""] : ""),
    });
  }
  return h(
    "div",
    { class: "column grow" },
    h(
      Bar,
      {},
      "From",
      h(Select, {
        label: "Older run",
        choices,
        value: pair.old,
        onChange: (run) => setParameters({ ...pair, old: Number(run) }),
      }),
      "to",
      h(Select, {
        label: "Newer run",
        choices,
        value: pair.new,
        onChange: (run) => setParameters({ ...pair, new: Number(run) }),
      }),
      counts?.map(([kind, count]) =>
        h("span", { class: `badge ${count ? TONES[kind] : ""}` }, `${count} ${kind}`),
      ),
    ),
    rows(),
  );
}
