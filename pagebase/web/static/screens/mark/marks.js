// The values that the user has marked, and the examples that they make.

/**
 * @typedef {object} Mark
 * @property {string} field
 * @property {string} url
 * @property {number} version
 * @property {string} path
 * @property {string} text
 * @property {string} [reads] "text", "image", "link" or an attribute, as "@alt".
 * @property {boolean} [isPart] Whether the text was shortened.
 * @property {boolean} several
 * @property {number} order Its element's place in the page.
 * @property {number} [listSize] The items of the list in which it seems to lie.
 * @property {string[]} [apartFrom] The paths of marks that are known to be in other items.
 */
/**
 * That a page lacks the field or, with none, gives no row. `item` is a value of the list item that
 * is meant in place of the page.
 * @typedef {{ field: string | null, url: string, version: number, item?: Pick<Mark, "field" | "path" | "text" | "reads"> }} Denial
 */

/** @param {Mark} one @param {Mark} other */
const sharedSteps = (one, other) => {
  const [left, right] = [one.path.split("/"), other.path.split("/")];
  const different = left.findIndex((step, i) => step !== right[i]);
  return different < 0 ? left.length : different;
};

/** @param {Mark[]} marks */
export const fieldsOf = (marks) => [...new Set(marks.map((it) => it.field))];

/**
 * With one row for each page, a field's second mark there corrects its first, unless it has several values.
 * @param {Mark[]} marks @param {Mark} mark @param {boolean} isList
 */
export function withMark(marks, mark, isList) {
  /** @param {Mark} it */
  const isSamePlace = (it) =>
    mark.several ? it.path === mark.path && it.text === mark.text : !isList || it.path === mark.path;
  /** @param {Mark} it */
  const isReplaced = (it) => it.field === mark.field && it.url === mark.url && isSamePlace(it);
  const at = marks.findIndex(isReplaced);
  const all = at < 0 ? [...marks, mark] : marks.with(at, mark).filter((it) => it === mark || !isReplaced(it));
  return all.map((it) => (it.field === mark.field ? { ...it, several: mark.several } : it));
}

/** @param {Denial} denial */
function exampleAgainst({ field, url, item }) {
  const fields = item ? { [item.field]: { text: item.text, path: item.path, reads: item.reads } } : {};
  return field === null ? { url, fields, no_row: true } : { url, fields: { ...fields, [field]: false } };
}

/** @param {Mark[]} marks @param {Denial[]} denials @param {boolean} isList */
export function examplesOf(marks, denials, isList) {
  /** @type {Mark[][]} */
  const records = [];
  for (const mark of marks) {
    const onPage = records.filter(([first]) => first.url === mark.url);
    const record = isList ? recordFor(mark, onPage, records[0]) : onPage[0];
    if (record) record.push(mark);
    else records.push([mark]);
  }
  const shown = records.map((record) => ({
    url: record[0].url,
    fields: Object.fromEntries(
      fieldsOf(record).map((field) => [field, valueFrom(record.filter((it) => it.field === field))]),
    ),
  }));
  return [...shown, ...denials.map(exampleAgainst)];
}

/** @param {Mark[]} marks */
function valueFrom(marks) {
  const values = marks
    .toSorted((a, b) => a.order - b.order)
    .map(({ text, path, reads }) => ({ text, path, reads }));
  return marks[0].several ? values : values[0];
}

/**
 * The nearest record that lacks the field, if it is as near as the first record's marks are.
 * @param {Mark} mark @param {Mark[][]} records @param {Mark[]} model
 */
function recordFor(mark, records, model) {
  // A further value of a field with several belongs to the record whose marks enclose it.
  /** @param {Mark[]} record */
  const encloses = (record) =>
    record.some(
      (it) =>
        it.field !== mark.field &&
        record.some((own) => own.field === mark.field && sharedSteps(mark, own) >= sharedSteps(it, own)),
    );
  const own = mark.several && records.find(encloses);
  if (own) return own;
  /** @param {Mark} other */
  const fits = (other) => {
    if (mark.apartFrom?.includes(other.path) || other.apartFrom?.includes(mark.path)) return false;
    const [one, two] = [mark, other].map(({ field }) => model.find((it) => it.field === field));
    return other.field !== mark.field && !(one && two && sharedSteps(mark, other) < sharedSteps(one, two));
  };
  /** @param {Mark[]} record */
  const nearness = (record) => Math.max(...record.map((it) => sharedSteps(mark, it)));
  return records
    .filter((record) => record.every(fits))
    .sort((a, b) => nearness(a) - nearness(b))
    .at(-1);
}
