// How the values of one record have changed over a view's good runs.
import { api, viewPath } from "../../core/api.js";
import { h, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { colourAt, cut, number, shortUrl, time } from "../../core/words.js";
import { Chart } from "../../parts/chart.js";
import { Empty, Pending } from "../../parts/controls.js";
import { ResultTable, TableHead } from "../../parts/result-table.js";

const MOST_CHARTED = 200;

/** `runs` are the good runs of one series. @param {{ view: Api.View, runs: Api.Recorded[] }} props */
export function ValueHistory({ view, runs }) {
  const path = viewPath(view.name);
  const last = runs.at(-1);
  const rows = useRequest(last && ((signal) => api.get(`${path}/runs/${last.run}`, { signal })), [
    last?.time,
  ]);
  const [clicked, setClicked] = useState(/** @type {string[] | null} */ (null));
  /** @type {Api.Table | undefined} */
  const table = rows.data;
  if (!last) return h(Empty, { title: "No good run yet" }, "Each good run adds a point to the charts here.");
  if (!table) return h(Pending, { of: rows });
  if (!table.count) return h(Empty, { title: "The last good run has no rows" });

  const names = view.key.length ? view.key : table.columns.filter((it) => it === "url");
  if (!names.length && table.count > 1)
    return h(Empty, { title: `${view.name} has no key` }, "To follow a record, choose one under Settings.");
  /** @param {Api.Row} row @param {Api.Table} result */
  const keyIn = (row, result) => names.map((name) => row.cells[result.columns.indexOf(name)] ?? "");
  const key = clicked ?? keyIn(table.rows[0], table);
  /** @param {Api.Row} row @param {number} index @param {Api.Table} result */
  const choose = async (row, index, result) =>
    setClicked(keyIn(row.is_cut ? await api.get(`results/${result.id}/rows/${index}`) : row, result));
  return h(
    "div",
    { class: "beside grow" },
    h(ResultTable, {
      result: table,
      name: view.name,
      action: "Chart",
      clicksRows: true,
      isCurrent: (row) => `${keyIn(row, table)}` === `${key}`,
      onRow: choose,
    }),
    h(RecordHistory, { path, names, record: key, runs }),
  );
}

/** @param {{ path: string, names: string[], record: string[], runs: Api.Recorded[] }} props */
function RecordHistory({ path, names, record, runs }) {
  const search = new URLSearchParams([["run", `${runs.at(-1)?.run}`], ...record.map((it) => ["key", it])]);
  const history = useRequest((signal) => api.get(`${path}/history?${search}`, { signal }), [`${search}`]);
  /** @type {Api.Moment[] | undefined} */
  const moments = history.data;
  if (!moments) return h(Pending, { of: history });

  const present = moments.filter((it) => it.change !== "removed");
  const columns = [...new Set(present.flatMap((it) => Object.keys(it.cells)))].filter(
    (it) => !names.includes(it),
  );
  const charted = runs.slice(-MOST_CHARTED);
  const points = charted.map((run) => ({ time: run.time, title: `Run ${run.run}` }));
  const states = charted.map(({ run }) => moments.findLast((it) => it.run <= run));

  /** @param {string} column @param {number} place */
  function chart(column, place) {
    const values = states.map((it) => (it && Object.hasOwn(it.numbers, column) ? it.numbers[column] : null));
    const known = values.filter((it) => it !== null);
    if (!known.length) return null;
    const [least, most] = [Math.min(...known), Math.max(...known)];
    const margin = least === most ? Math.abs(most) / 10 || 1 : 0;
    return h(
      "figure",
      { key: column },
      h("figcaption", {}, h("h3", {}, column)),
      h(Chart, {
        label: `${column}, run by run`,
        points,
        lines: [{ name: column, colour: colourAt(place), values }],
        bottom: least - margin,
        top: most + margin,
        format: number,
      }),
    );
  }
  /** @param {Api.Moment} moment */
  const line = ({ run, change, cells }) => {
    const when = runs.find((it) => it.run === run)?.time;
    const texts = [run, when && time(when), change, ...columns.map((it) => cut(cells[it] ?? "–", 200))];
    return h(
      "tr",
      { key: run },
      texts.map((it) => h("td", {}, it)),
    );
  };
  return h(
    "div",
    { class: "scroll grow", role: "region", "aria-label": "History of the record" },
    h("h3", { class: "clip" }, record.map(shortUrl).join(", ")),
    h("div", { class: "charts stacked" }, columns.map(chart)),
    h(
      "table",
      {},
      h(TableHead, { names: ["Run", "Time", "Change", ...columns] }),
      h("tbody", {}, moments.toReversed().map(line)),
    ),
  );
}
