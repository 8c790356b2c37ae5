// What differs between two runs of a view.
import { api, viewPath } from "../../core/api.js";
import { h, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { time } from "../../core/words.js";
import { Bar, Empty, Pending, Select } from "../../parts/controls.js";
import { ResultTable } from "../../parts/result-table.js";
import { inputsOf, runsWith } from "./history.js";

/** @type {Record<string, string>} */
const TONES = { added: "good", removed: "bad", changed: "warn" };

/** At first it compares `newer` with the run before that had the same inputs. @param {{ name: string, runs: Api.Recorded[], newer?: Api.Recorded }} props */
export function RunChanges({ name, runs, newer }) {
  const kept = runs.filter((it) => it.has_rows);
  const older = newer && runsWith(newer, kept).findLast((it) => it.run < newer.run);
  const [pair, setPair] = useState(newer && older && { old: older.run, new: newer.run });
  const compared = useRequest(
    pair && ((signal) => api.get(`${viewPath(name)}/diff`, { parameters: pair, signal })),
    [pair],
  );
  if (!pair)
    return h(
      Empty,
      { title: "Nothing to compare yet" },
      "After a second run with the same collection and variables, what changed shows here.",
    );

  const choices = kept.map((it) => [
    it.run,
    [`run ${it.run}`, time(it.time), inputsOf(it)].filter(Boolean).join(", "),
  ]);
  /** @type {Api.Diff | undefined} */
  const diff = compared.data;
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
        onChange: (run) => setPair({ ...pair, old: Number(run) }),
      }),
      "to",
      h(Select, {
        label: "Newer run",
        choices,
        value: pair.new,
        onChange: (run) => setPair({ ...pair, new: Number(run) }),
      }),
      counts?.map(([kind, count]) =>
        h("span", { class: `badge ${count ? TONES[kind] : ""}` }, `${count} ${kind}`),
      ),
    ),
    rows(),
  );
}
