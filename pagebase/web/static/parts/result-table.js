// A result that waits on the server: a page of its rows, a filter, and downloads.
import { api, asRefusal, download } from "../core/api.js";
import { h, useEffect, useRef, useState } from "../core/preact.js";
import { useRequest, useSettled } from "../core/requests.js";
import { go } from "../core/route.js";
import { session } from "../core/session.js";
import { toast } from "../core/toast.js";
import { counted, cut, number, shortUrl } from "../core/words.js";
import { Bar, Button, Empty, moveWithArrows, Pending, SearchBox, Select, spacer } from "./controls.js";
import { PAGE_SIZE, Pager } from "./pager.js";

/**
 * @typedef {object} RowProps
 * @property {string} [action] The label of each row's button.
 * @property {(row: Api.Row, index: number, result: Api.Table) => unknown} [onRow] What that button does.
 * @property {boolean} [clicksRows] Whether a click anywhere in the row does so too.
 * @property {(row: Api.Row) => boolean} [isCurrent]
 * @property {(row: Api.Row, column: string) => string} [cellClass]
 */

const FOR_EXCEL = "csv for Excel";

/**
 * The filter and the place in the rows outlast a new `result`; another `key` resets them. `name` is
 * that of a download, and children go in the bar. `isStale` dims rows that are being replaced.
 * @param {RowProps & { result: Api.Table, name?: string, isStale?: boolean, children?: Children }} props
 */
export function ResultTable({ result: whole, name = "result", isStale = false, children, ...rowProps }) {
  const [typed, setTyped] = useState("");
  const [place, setPlace] = useState({ words: "", offset: 0 });
  const words = useSettled(typed.trim());
  /** @param {string} words @param {AbortSignal} [signal] @returns {Promise<Api.Table>} */
  const search = (words, signal) => api.post(`results/${whole.id}/search`, { words }, { signal });
  const found = useRequest(words && ((signal) => search(words, signal)), [whole.id, words]);
  // Or typing would crowd the user's other results out of the server.
  useEffect(
    () => () => void (found.last && api.delete(`results/${found.last.id}`).catch(() => {})),
    [found.last],
  );

  const result = found.last ?? whole;
  const offset = place.words === words && place.offset < result.count ? place.offset : 0;
  const turned = useRequest(
    offset &&
      ((signal) =>
        api.get(`results/${result.id}/rows`, { parameters: { offset, limit: PAGE_SIZE }, signal })),
    [result.id, offset],
  );
  /** @type {Api.Row[] | undefined} */
  const rows = offset ? turned.data : result.rows;
  const body = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => body.current?.scrollTo({ top: 0 }), [offset, words]);

  const total = counted(whole.count, whole.holds_records || !whole.count ? "row" : "item");
  const filtered = async () =>
    !typed.trim() ? whole : (typed.trim() === words && found.data) || search(typed.trim());
  function content() {
    if (found.error || !rows) return h(Pending, { of: found.error ? found : turned });
    if (!result.count) return h(Empty, { title: "No rows" }, result.hint);
    return h(Rows, { ...rowProps, result, rows, offset });
  }
  return h(
    "section",
    { class: "column grow result", "aria-label": "Result", "aria-busy": isStale || found.isLoading },
    h(
      Bar,
      {},
      h("strong", { role: "status" }, result === whole ? total : `${number(result.count)} of ${total}`),
      h(Pager, { offset, count: result.count, onTurn: (offset) => setPlace({ words, offset }) }),
      children,
      spacer(),
      h(SearchBox, { label: "Filter rows", value: typed, onChange: setTyped }),
      h(Download, { result: filtered, name, disabled: isStale }),
    ),
    h(
      "div",
      {
        ref: body,
        class: "scroll grow",
        tabIndex: 0,
        role: "group",
        "aria-label": "Rows",
        onKeyDown: moveWithArrows,
      },
      content(),
    ),
  );
}

/** @param {{ result: () => Promise<Api.Table>, name: string, disabled: boolean }} props */
function Download({ result, name, disabled }) {
  const [format, setFormat] = useState("csv");
  const formats = [...new Set(["csv", FOR_EXCEL, ...session.formats])];
  const parameters = format === FOR_EXCEL ? { format: "csv", bom: true } : { format };
  const save = async () => download(`results/${(await result()).id}/download`, name, { parameters });
  return h(
    "span",
    { class: "row" },
    h(Select, {
      label: "Format",
      choices: formats.map((it) => [it, it]),
      value: format,
      onChange: setFormat,
    }),
    h(Button, { onClick: save, disabled }, "Download"),
  );
}

/** @param {RowProps & { result: Api.Table, rows: Api.Row[], offset: number }} props */
function Rows({ result, rows, offset, action = "Page", onRow = openPage, clicksRows, isCurrent, cellClass }) {
  /** @param {Api.Row} row @param {number} i */
  function line(row, i) {
    const index = offset + i;
    /** @param {MouseEvent} event */
    async function onClick(event) {
      if (!(event.target instanceof HTMLButtonElement || (clicksRows && getSelection()?.isCollapsed))) return;
      try {
        await onRow(row, index, result);
      } catch (error) {
        toast(asRefusal(error).message, "bad");
      }
    }
    return h(
      "tr",
      { class: isCurrent?.(row) ? "current" : "", onClick },
      h(
        "td",
        { class: "row-head" },
        h("span", {}, number(index + 1)),
        (row.page || result.is_traceable || clicksRows) &&
          h(
            "button",
            {
              type: "button",
              class: "link",
              "aria-label": `${action}, row ${index + 1}`,
              "data-stop": index,
              tabIndex: i ? -1 : 0,
            },
            action,
          ),
      ),
      result.columns.map((column, at) => cell(row.cells[at], column, cellClass?.(row, column))),
    );
  }
  return h(
    "table",
    { class: `${result.holds_records ? "" : "items"} ${clicksRows ? "clickable" : ""}` },
    h(TableHead, { names: ["#", ...result.columns] }),
    h("tbody", {}, rows.map(line)),
  );
}

/** @param {string | null} text @param {string} column */
function cell(text, column, look = "") {
  if (text === null) return h("td", { class: `null ${look}` }, "–");
  const title = text.length > 30 ? text : undefined;
  if (column === "url") return h("td", { class: `url ${look}`, title }, h("bdi", {}, shortUrl(text)));
  return h("td", { class: look, title }, cut(text, 400));
}

/** @param {{ names: string[] }} props */
export const TableHead = ({ names }) =>
  h(
    "thead",
    {},
    h(
      "tr",
      {},
      names.map((name) => h("th", { scope: "col" }, name)),
    ),
  );

/**
 * The version of the page that a row came from.
 * @param {Api.Row} row @param {number} index @param {Api.Table} result @returns {Promise<number>}
 */
export async function pageOfRow(row, index, result) {
  return row.page ?? (await api.get(`results/${result.id}/rows/${index}/source`)).page;
}

/** @param {Parameters<typeof pageOfRow>} row */
export async function openPage(...row) {
  go("pages", { version: await pageOfRow(...row) });
}
