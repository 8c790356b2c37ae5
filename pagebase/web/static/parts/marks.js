// The values that the user has marked, and the examples that they make. A mark is
// { field, url, version, path, text, several }.

const sharedSteps = (one, other) => {
  const [left, right] = [one.path.split("/"), other.path.split("/")];
  const different = left.findIndex((step, i) => step !== right[i]);
  return different < 0 ? left.length : different;
};

export const fieldsOf = (marks) => [...new Set(marks.map((it) => it.field))];

/** With one row for each page, a field's second mark there corrects its first. */
export function withMark(marks, mark, isList) {
  const at = marks.findIndex((it) => it.field === mark.field && it.url === mark.url && (!isList || it.path === mark.path));
  const all = at < 0 ? [...marks, mark] : marks.with(at, mark);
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
  const value = ({ field, text, path, several }) => [field, { text, path, is_one_of_several: several }];
  return records.map((record) => ({ url: record[0].url, fields: Object.fromEntries(record.map(value)) }));
}

/** The nearest record that lacks the field, if it is as near as the first record's marks are. */
function recordFor(mark, records, model) {
  const inModel = ({ field }) => model.find((it) => it.field === field);
  const fits = (other) =>
    other.field !== mark.field &&
    !(inModel(mark) && inModel(other) && sharedSteps(mark, other) < sharedSteps(inModel(mark), inModel(other)));
  const nearness = (record) => Math.max(...record.map((it) => sharedSteps(mark, it)));
  return records.filter((record) => record.every(fits)).sort((a, b) => nearness(a) - nearness(b)).at(-1);
}
