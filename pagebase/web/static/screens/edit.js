// Edit: correct or hide a view's records, and undo that.
import { api, latestOnly, mayEdit } from "../parts/api.js";
import { bar, button, empty, field, fill, h, link, setOptions, spacer, toast } from "../parts/dom.js";
import { resultTable } from "../parts/result-table.js";
import { viewPath } from "../parts/save-view.js";
import { variableInputs } from "../parts/variables.js";
import { counted, cut, shortUrl } from "../parts/words.js";

const LONG_TEXT = 60;

export function editScreen() {
  let view, columns;
  let corrections = [];
  const latest = latestOnly();
  const chooser = h("select", { "aria-label": "View", onchange: () => (location.hash = link("edit", { name: chooser.value })) });
  const variables = variableInputs();
  const rows = resultTable({ action: mayEdit() ? "Edit" : "Show", onrow: open, clicksRows: true, decorate });
  const record = h("div", { class: "record column" });
  const made = h("div", { class: "corrections scroll", "aria-label": "Corrections", role: "region" });
  const work = h("div", { class: "screen grow" },
    h("div", { class: "column grow" }, rows.element),
    h("aside", { class: "column panel" }, record, made));
  const head = bar(h("label", { class: "row" }, h("strong", {}, "View"), chooser), variables.element,
    h("span", { class: "muted" }, "Corrections lie over the rule's output, in every later run and export."));
  const instead = h("div", { class: "grow" });
  variables.element.addEventListener("change", () => load());

  const keyOf = (row) => Object.fromEntries(view.key.map((name) => [name, row.cells[columns.indexOf(name)] ?? ""]));
  const isSame = (one, other) => view.key.every((name) => one[name] === other[name]);
  const correctionOf = (row) => corrections.find((it) => isSame(it.key, keyOf(row)));

  function decorate(row, cells) {
    for (const name of Object.keys(correctionOf(row)?.values ?? {})) cells[columns.indexOf(name)]?.classList.add("corrected");
  }

  async function load(keepPlace = false) {
    const path = viewPath(view.name);
    if (!keepPlace) rows.showInstead(empty("Running the view…"));
    close();
    try {
      const [answer, found] = await latest(Promise.all([
        api.post(`${path}/run`, { variables: variables.values, record: false }),
        api.get(`${path}/corrections`),
      ]));
      [columns, corrections] = [answer.columns, found];
      fill(made, h("h3", {}, counted(found.length, "correction")), found.map(correction));
      await rows.show(answer, view.name, { keepPlace });
    } catch (error) {
      if (error.name !== "AbortError") rows.showInstead(empty("The view does not run", error.message));
    }
  }

  async function change(path, body, message) {
    await api.post(`${viewPath(view.name)}/${path}`, body);
    await load(true);
    rows.focus();
    toast(message);
  }

  function correction({ key, hidden, values, replaced }) {
    const text = (value) => cut(typeof value === "string" ? value : JSON.stringify(value ?? undefined) ?? "empty", 90);
    const undo = () => change("corrections/undo", { key }, "Undone.");
    return h("div", { class: "correction" },
      h("div", { class: "row" },
        h("strong", { class: "clip" }, Object.values(key).map(shortUrl).join(", ")),
        hidden && h("span", { class: "badge warn" }, "hidden"),
        spacer(),
        mayEdit() && button("Undo", undo, { class: "link" })),
      Object.keys(values).map((name) =>
        h("div", {}, h("span", { class: "muted" }, `${name}: `), h("del", {}, text(replaced[name])), " ", h("ins", {}, text(values[name])))));
  }

  function close() {
    rows.point(() => false);
    fill(record, empty("No record chosen", mayEdit() ? "Click a row to correct it or to hide it." : "Only an editor can correct records."));
  }

  async function open(shown, index, result) {
    const row = shown.is_cut ? await api.get(`results/${result.id}/rows/${index}`) : shown;
    const key = keyOf(row);
    rows.point((other) => isSame(keyOf(other), key));
    const inputs = columns.map((name, i) => {
      const text = row.cells[i] ?? "";
      const readonly = !mayEdit() || view.key.includes(name);
      const isLong = !view.key.includes(name) && (text.length > LONG_TEXT || /[\r\n]/.test(text));
      return isLong
        ? h("textarea", { readonly, rows: Math.min(12, 1 + Math.ceil(text.length / 45)) }, text)
        : h("input", { readonly, value: text });
    });
    const before = inputs.map((it) => it.value);

    function onsubmit(event) {
      event.preventDefault();
      const changed = columns.map((name, i) => [name, inputs[i].value]).filter(([, text], i) => text !== before[i]);
      if (!changed.length) return toast("Nothing was changed.");
      const values = Object.fromEntries(changed.map(([name, text]) => [name, text === "" ? null : text]));
      return change("corrections", { key, values }, "Corrected.");
    }

    const hide = () => change("corrections", { key, hide: true }, "Hidden.");
    const onkeydown = (event) => void (event.key === "Escape" && (close(), rows.focus()));
    fill(record, h("form", { class: "column grow", "aria-label": "Record", onsubmit, onkeydown },
      h("div", { class: "fields scroll grow" },
        columns.map((name, i) => field(view.key.includes(name) ? `${name} (key)` : name, inputs[i]))),
      bar(mayEdit() && [h("button", { class: "primary" }, "Save correction"), button("Hide record", hide)],
        spacer(),
        row.page && h("a", { href: link("pages", { version: row.page }) }, "Its page"))));
    (inputs.find((it) => !it.readOnly) ?? inputs[0]).focus();
  }

  return {
    element: h("div", { class: "screen column" }, head, work, instead),
    async show({ name = view?.name }) {
      const views = await api.get("views");
      view = views.find((it) => it.name === name) ?? views.find((it) => it.key.length) ?? views[0];
      setOptions(chooser, views.map((it) => [it.name, it.name]), view?.name);
      head.hidden = !view;
      work.hidden = !view?.key.length;
      instead.hidden = !work.hidden;
      const library = h("a", { href: link("views", view ? { name: view.name } : {}) }, "Views");
      if (!view) fill(instead, empty("No records yet", ["Corrections belong to a view. Save one first, in ", library, "."]));
      else if (work.hidden) fill(instead, empty(`${view.name} has no key`, ["Corrections are stored by key. Choose one under Settings, in ", library, "."]));
      else await (variables.show(view.parameters), load());
    },
  };
}
