// A result that waits on the server: a page of its rows, a filter, and downloads.
import { api, download, latestOnly, session } from "./api.js";
import { bar, button, empty, fill, h, link, setOptions, spacer, table, withArrowKeys } from "./dom.js";
import { PAGE_SIZE, pager } from "./pager.js";
import { counted, cut, number, shortUrl } from "./words.js";

const FOR_EXCEL = "csv for Excel";

/**
 * `action` is the label of each row's button, and `onrow(row, index, result)` what it does.
 * `decorate(row, cells)` may style a row's cells. `extras` go in the bar.
 */
export function resultTable({ action = "Page", onrow = openPage, clicksRows = false, decorate, extras } = {}) {
  let whole, result, fileName, words, filtering;
  let [shown, start, lastUsed] = [[], 0, 0];
  let isCurrent = () => false;
  const latest = latestOnly();
  const count = h("strong", { role: "status" });
  const pages = pager(turn);
  const filter = h("input", {
    type: "search", placeholder: "Filter rows", "aria-label": "Filter rows", onsearch: refilter, onchange: refilter,
  });
  const formats = ["csv", FOR_EXCEL, ...session.formats.filter((it) => it !== "csv")];
  const format = setOptions(h("select", { "aria-label": "Format" }), formats.map((it) => [it, it]));
  const output = () => (format.value === FOR_EXCEL ? { format: "csv", bom: true } : { format: format.value });
  const saver = button("Download", save);
  const head = bar(count, pages.element, extras, spacer(), filter, format, saver);
  const body = withArrowKeys(h("div", { class: "scroll grow", tabindex: 0, role: "group", "aria-label": "Rows" }));

  async function save() {
    saver.ariaBusy = true;
    try {
      // Leaving the filter for this button has only just applied it.
      await filtering;
      await download(`results/${result.id}/download`, output(), fileName);
    } finally {
      saver.ariaBusy = false;
    }
  }

  function refilter() {
    if (filter.value.trim() !== words) filtering = narrow(0);
  }

  async function narrow(offset) {
    words = filter.value.trim();
    result = await latest(words ? api.post(`results/${whole.id}/search`, { words }) : whole);
    if (offset && offset < result.count) await turn(offset);
    else draw(result.rows, 0);
  }

  async function turn(offset) {
    draw(await latest(api.get(`results/${result.id}/rows`, { offset, limit: PAGE_SIZE })), offset);
  }

  function rowElement(row, index) {
    const act = () => ((lastUsed = index - start), onrow(row, index, result));
    const cell = (text, i) => {
      if (text === null) return h("td", { class: "null" }, "–");
      const isAddress = result.columns[i] === "url";
      return h("td", { class: isAddress && "url", title: text.length > 30 && text },
        isAddress ? h("bdi", {}, shortUrl(text)) : cut(text, 400));
    };
    const onclick = (event) => {
      if (event.target.closest("button") || (clicksRows && getSelection().isCollapsed)) return act();
    };
    const values = row.cells.map(cell);
    decorate?.(row, values);
    const label = `${action}, row ${index + 1}`;
    return h("tr", { onclick },
      h("td", { class: "row-head" },
        h("span", {}, number(index + 1)),
        (row.page || result.is_traceable || clicksRows) &&
          h("button", { class: "link", "aria-label": label, "data-stop": true, tabindex: -1 }, action)),
      values);
  }

  function draw(rows, offset) {
    const total = counted(whole.count, whole.holds_records || !whole.count ? "row" : "item");
    fill(count, result === whole ? total : `${number(result.count)} of ${total}`);
    start = offset;
    pages.show(offset, result.count);
    shown = rows.map((row, i) => [row, rowElement(row, offset + i)]);
    const grid = table(["#", ...result.columns], shown.map(([, element]) => element));
    grid.querySelector("button")?.removeAttribute("tabindex");
    grid.classList.toggle("items", !result.holds_records);
    grid.classList.toggle("clickable", clicksRows);
    fill(body, result.count ? grid : empty("No rows", result.hint));
    body.scrollTop = 0;
    point(isCurrent);
  }

  /** Highlights the rows that pass the test, now and after each redrawing. */
  function point(test) {
    isCurrent = test;
    for (const [row, element] of shown) element.classList.toggle("current", test(row));
  }

  return {
    element: h("section", { class: "column grow", "aria-label": "Result" }, head, body),
    point,
    redraw: () => shown.forEach(([row, element]) => decorate(row, [...element.cells].slice(1))),
    /** Gives the keyboard back to the row that was last used. */
    focus: () => (shown[lastUsed] ?? shown.at(-1))?.[1].querySelector("button").focus(),
    async show(answer, name = "result", { keepPlace = false } = {}) {
      [whole, fileName, filtering, head.hidden] = [answer, name, null, false];
      if (!keepPlace) filter.value = "";
      await narrow(keepPlace ? start : 0);
    },
    showInstead(content) {
      latest(null); // Rows that are on their way are no longer wanted.
      head.hidden = true;
      fill(body, content);
    },
  };
}

export async function pageOfRow(row, index, result) {
  return row.page ?? (await api.get(`results/${result.id}/rows/${index}/source`)).page;
}

async function openPage(...row) {
  location.hash = link("pages", { version: await pageOfRow(...row) });
}
