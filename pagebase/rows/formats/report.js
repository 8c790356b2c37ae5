const NUMBER = /^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|INF)$/i;
const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[-+]\d\d:\d\d)?$/;
const compareText = new Intl.Collator(undefined, { numeric: true }).compare;

/**
 * What orders a column before its text does: numbers or moments, if every cell holds one.
 * @param {string[]} texts @returns {(text: string) => number}
 */
function measure(texts) {
  if (texts.every((text) => NUMBER.test(text))) return (text) => +text.replace("INF", "Infinity");
  return texts.every((text) => INSTANT.test(text)) ? Date.parse : () => 0;
}

/** @param {HTMLTableCellElement} header */
function sortBy(header) {
  const body = /** @type {HTMLTableElement} */ (header.closest("table")).tBodies[0];
  const direction = header.ariaSort === "ascending" ? -1 : 1;
  const rows = Array.from(body.rows, (row) => ({
    row,
    text: row.cells[header.cellIndex].textContent,
    size: 0,
  }));
  /** @typedef {(typeof rows)[number]} Sortable */
  /** @param {Sortable} row */
  const isGap = ({ text }) => text === "" || text === "NaN";
  const filled = rows.filter((each) => !isGap(each));
  const sizeOf = measure(filled.map(({ text }) => text));
  for (const each of filled) each.size = sizeOf(each.text);
  // The text settles integers that are too long for a double.
  /** @param {Sortable} a @param {Sortable} b */
  const tie = (a, b) => compareText(a.text, b.text) * (a.size < 0 ? -1 : 1);
  filled.sort((a, b) => direction * (a.size - b.size || tie(a, b)));

  body.replaceChildren();
  const sorted = document.createDocumentFragment();
  for (const { row } of filled.concat(rows.filter(isGap))) sorted.append(row);
  body.append(sorted);
  for (const each of header.parentElement?.children ?? []) each.ariaSort = null;
  header.ariaSort = direction > 0 ? "ascending" : "descending";
}

for (const header of document.querySelectorAll("th")) header.onclick = () => sortBy(header);
