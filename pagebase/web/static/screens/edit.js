// Edit: correct or hide a view's records, and undo that.
import { api, latestOnly, mayEdit } from "../parts/api.js";
import { bar, button, empty, field, fill, h, link, notice, setOptions, spacer, toast } from "../parts/dom.js";
import { draft } from "../parts/drafts.js";
import { pageOfRow, resultTable } from "../parts/result-table.js";
import { chosenFor, inputsFor, runInputs } from "../parts/run-inputs.js";
import { viewPath } from "../parts/save-view.js";
import { counted, cut, shortUrl } from "../parts/words.js";

const LONG_TEXT = 60;

export function editScreen() {
  let view, columns;
  let corrections = [];
  const [latestView, latest, latestRecord] = [latestOnly(), latestOnly(), latestOnly()];
  const chooser = h("select", { "aria-label": "View", onchange: () => (location.hash = link("edit", { name: chooser.value })) });
  const given = runInputs();
  const checks = h("div", { role: "status" });
  const rows = resultTable({ action: mayEdit() ? "Edit" : "Show", onrow: open, clicksRows: true, decorate });
  const record = h("div", { class: "record column" });
  const made = h("div", { class: "corrections scroll", "aria-label": "Corrections", role: "region" });
  const work = h("div", { class: "screen grow" },
    h("div", { class: "column grow" }, checks, rows.element),
    h("aside", { class: "column panel" }, record, made));
  const head = bar(h("label", { class: "row" }, h("strong", {}, "View"), chooser), given.element,
    h("span", { class: "muted" }, "Corrections lie over the rule's output, in every later run and export."));
  const instead = h("div", { class: "grow" });
  given.element.addEventListener("change", () => (chosenFor(view.name).set(given.values), load()));

  const keyOf = (row) => Object.fromEntries(view.key.map((name) => [name, row.cells[columns.indexOf(name)] ?? ""]));
  const isSame = (one, other) => view.key.every((name) => one[name] === other[name]);
  const correctionOf = (row) => corrections.find((it) => isSame(it.key, keyOf(row)));
  const typedFor = (key) => draft(["record", view.name, key]);

  function decorate(row, cells) {
    const [saved, typed] = [correctionOf(row)?.values ?? {}, typedFor(keyOf(row)).get() ?? {}];
    columns.forEach((name, i) => {
      cells[i].classList.toggle("corrected", Object.hasOwn(saved, name));
      cells[i].classList.toggle("unsaved", Object.hasOwn(typed, name));
    });
  }

  async function load(keepPlace = false) {
    const path = viewPath(view.name);
    if (!keepPlace) rows.showInstead(empty("Running the view…"));
    close();
    try {
      // First, so that they can be undone even if the view does not run.
      corrections = await latest(api.get(`${path}/corrections`));
      fill(made, h("h3", {}, counted(corrections.length, "correction")), corrections.map(correction));
      const answer = await latest(api.post(`${path}/run`, { ...given.values, record: false }));
      const { problems, warnings } = answer.run;
      columns = answer.columns;
      fill(checks, problems.length > 0 && notice("bad", h("strong", {}, "These rows fail the view's checks"), problems),
        warnings.length > 0 && notice("warn", warnings));
      await rows.show(answer, view.name, { keepPlace });
    } catch (error) {
      if (error.name !== "AbortError") rows.showInstead(empty("The view does not run", error.message));
    }
  }

  async function start() {
    const runs = await latestView(api.get(`${viewPath(view.name)}/runs`));
    given.show(view.parameters);
    await latestView(given.take(inputsFor(view.name, runs)));
    await load();
  }

  async function change(path, body, message, typed) {
    await api.post(`${viewPath(view.name)}/${path}`, body);
    typed?.set(null);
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
    latestRecord(null);
    rows.point(() => false);
    fill(record, empty("No record chosen", mayEdit() ? "Click a row to correct it or to hide it." : "Only an editor can correct records."));
  }

  async function open(shown, index, result) {
    const row = await latestRecord(shown.is_cut ? api.get(`results/${result.id}/rows/${index}`) : shown);
    const key = keyOf(row);
    rows.point((other) => isSame(keyOf(other), key));
    const typed = typedFor(key);
    const { variables } = given.values;
    const restored = new Map(Object.entries(typed.get() ?? {}));
    const inputs = columns.map((name, i) => {
      const text = row.cells[i] ?? "";
      const readonly = !mayEdit() || view.key.includes(name);
      const isLong = !view.key.includes(name) && (text.length > LONG_TEXT || /[\r\n]/.test(text + (restored.get(name) ?? "")));
      return isLong
        ? h("textarea", { readonly, rows: Math.min(12, 1 + Math.ceil(text.length / 45)) }, text)
        : h("input", { readonly, value: text });
    });
    const before = inputs.map((it) => it.value);
    columns.forEach((name, i) => (inputs[i].value = restored.get(name) ?? before[i]));
    const changes = () => columns.map((name, i) => [name, inputs[i].value]).filter(([, text], i) => text !== before[i]);
    const discard = button("Discard", () => (typed.set(null), open(shown, index, result)), { class: "link" });

    function oninput() {
      discard.hidden = !changes().length;
      typed.set(discard.hidden ? null : Object.fromEntries(changes()));
      rows.redraw();
    }

    function onsubmit(event) {
      event.preventDefault();
      if (!changes().length) return toast("Nothing was changed.");
      const values = Object.fromEntries(changes().map(([name, text]) => [name, text === "" ? null : text]));
      return change("corrections", { key, values, variables }, "Corrected.", typed);
    }

    const hide = () => change("corrections", { key, hide: true, variables }, "Hidden.");
    const visit = async () => (location.hash = link("pages", { version: await pageOfRow(row, index, result) }));
    const onkeydown = (event) => {
      if (event.key === "Escape") close(), rows.focus();
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
    };
    oninput();
    fill(record, h("form", { class: "column grow", "aria-label": "Record", onsubmit, oninput, onkeydown },
      h("div", { class: "fields scroll grow" },
        columns.map((name, i) => field(view.key.includes(name) ? `${name} (key)` : name, inputs[i]))),
      bar(mayEdit() && [h("button", { class: "primary" }, "Save correction"), button("Hide record", hide), discard],
        spacer(),
        button("Its page", visit, { class: "link" }))));
    (inputs.find((it) => !it.readOnly) ?? inputs[0]).focus();
  }

  return {
    element: h("div", { class: "screen column" }, head, work, instead),
    async show({ name = view?.name }) {
      // Nothing of the last view may be acted on under this one's name.
      for (const each of [made, checks]) fill(each);
      rows.showInstead(null);
      close();
      latest(null);
      const views = await latestView(api.get("views"));
      view = views.find((it) => it.name === name) ?? views.find((it) => it.key.length) ?? views[0];
      setOptions(chooser, views.map((it) => [it.name, it.name]), view?.name);
      head.hidden = !view;
      work.hidden = !view?.key.length;
      instead.hidden = !work.hidden;
      const library = h("a", { href: link("views", view ? { name: view.name } : {}) }, "Views");
      if (!view) fill(instead, empty("No records yet", ["Corrections belong to a view. Save one first, in ", library, "."]));
      else if (work.hidden) fill(instead, empty(`${view.name} has no key`, ["Corrections are stored by key. Choose one under Settings, in ", library, "."]));
      else await start();
    },
  };
}
