// The values that the user has marked, and the examples that they make. A mark is
// { field, url, version, path, text, several, order }, where `order` is its element's place in the page.

const sharedSteps = (one, other) => {
  const [left, right] = [one.path.split("/"), other.path.split("/")];
  const different = left.findIndex((step, i) => step !== right[i]);
  return different < 0 ? left.length : different;
};

export const fieldsOf = (marks) => [...new Set(marks.map((it) => it.field))];

/** With one row for each page, a field's second mark there corrects its first, unless it has several values. */
export function withMark(marks, mark, isList) {
  const isSamePlace = (it) => (mark.several ? it.path === mark.path && it.text === mark.text : !isList || it.path === mark.path);
  const isReplaced = (it) => it.field === mark.field && it.url === mark.url && isSamePlace(it);
  const at = marks.findIndex(isReplaced);
  const all = at < 0 ? [...marks, mark] : marks.with(at, mark).filter((it) => it === mark || !isReplaced(it));
  return all.map((it) => (it.field === mark.field ? { ...it, several: mark.several } : it));
}

export function examplesOf(marks, isList) {
  const records = [];
  for (const mark of marks) {
    const onPage = records.filter(([first]) => first.url === mark.url);
    const record = isList ? recordFor(mark, onPage, records[0]) : onPage[0];
    if (record) record.push(mark);
    else records.push([mark]);
  }
  return records.map((record) => ({
    url: record[0].url,
    fields: Object.fromEntries(fieldsOf(record).map((field) => [field, valueOf(record.filter((it) => it.field === field))])),
  }));
}

function valueOf(marks) {
  const values = marks.toSorted((a, b) => a.order - b.order).map(({ text, path }) => ({ text, path }));
  return marks[0].several ? values : values[0];
}

/** The nearest record that lacks the field, if it is as near as the first record's marks are. */
function recordFor(mark, records, model) {
  // A further value of a field with several belongs to the record whose marks enclose it.
  const encloses = (record) =>
    record.some((it) => it.field !== mark.field && record.some((own) => own.field === mark.field && sharedSteps(mark, own) >= sharedSteps(it, own)));
  const own = mark.several && records.find(encloses);
  if (own) return own;
  const inModel = ({ field }) => model.find((it) => it.field === field);
  const fits = (other) =>
    other.field !== mark.field &&
    !(inModel(mark) && inModel(other) && sharedSteps(mark, other) < sharedSteps(inModel(mark), inModel(other)));
  const nearness = (record) => Math.max(...record.map((it) => sharedSteps(mark, it)));
  return records.filter((record) => record.every(fits)).sort((a, b) => nearness(a) - nearness(b)).at(-1);
}
