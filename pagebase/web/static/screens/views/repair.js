// A proposed rule for a view that fails, with its rows beside the last good ones.
import { api, viewPath } from "../../core/api.js";
import { h } from "../../core/preact.js";
import { announce, useRequest } from "../../core/requests.js";
import { toast } from "../../core/toast.js";
import { counted, percent } from "../../core/words.js";
import { Bar, Button, Notice, Pending, spacer } from "../../parts/controls.js";
import { ResultTable } from "../../parts/result-table.js";
import { useUnsavedQuery } from "./definition.js";

/** @param {{ view: Api.View, given: Api.Inputs, good: Api.Recorded, onLeave: (tab: string) => void }} props */
export function Repair({ view, given, good, onLeave }) {
  const path = viewPath(view.name);
  const [, setUnsaved] = useUnsavedQuery(view.name);
  const found = useRequest(
    async (signal) => {
      /** @type {Api.Proposal} */
      const proposal = await api.post(`${path}/repair`, given, { signal });
      /** @type {[Api.Table, Api.Run]} */
      const [before, after] = await Promise.all([
        api.get(`${path}/runs/${good.run}`, { signal }),
        api.post(`${path}/run`, { ...given, query: proposal.query }, { signal }),
      ]);
      return { ...proposal, before, after };
    },
    [given, good.run],
  );
  if (!found.data)
    return h(Pending, { of: found, waiting: "Looking for a new rule…", failure: "No repair was found" });

  const { query, based_on, recovered, new_pages, before, after } = found.data;
  async function save() {
    const { revision } = await api.put(path, { query, based_on }).finally(() => announce("views"));
    toast(`Saved as revision ${revision}.`);
    onLeave("Rows");
  }
  function edit() {
    setUnsaved({ text: query, basedOn: based_on });
    onLeave("Query");
  }
  const shares = Object.entries(recovered).map(([column, share]) => `${column} ${percent(share)}`);
  const doubts = [
    ...after.run.problems,
    ...(new_pages || after.count > before.count
      ? [
          `It gives ${counted(after.count, "row")}, also some that the old rule did not. If those were left out on purpose, add that condition.`,
        ]
      : []),
  ];
  /** @param {string} title @param {Api.Table} result */
  const side = (title, result) =>
    h(
      "div",
      { class: "column grow", role: "region", "aria-label": title },
      h("h3", {}, title),
      h(ResultTable, { result, name: view.name }),
    );
  return h(
    "div",
    { class: "column grow" },
    h(Notice, {
      tone: doubts.length ? "warn" : "good",
      title: after.run.problems.length
        ? "The proposal still fails the checks"
        : "The proposal passes the checks",
      lines: [`Of the last good values it finds again: ${shares.join(", ")}.`, ...doubts],
    }),
    h(
      "div",
      { class: "beside grow" },
      side(`Last good rows (run ${good.run})`, before),
      side("Proposed rows", after),
    ),
    h(
      Bar,
      {},
      h(Button, { class: "primary", onClick: save }, "Save as next revision"),
      h(Button, { onClick: edit }, "Read and edit its query"),
      spacer(),
      h(Button, { class: "link", onClick: () => onLeave("Rows") }, "Discard"),
    ),
  );
}
