// Mark: click a value and name it, and see the table that the learned rule gives.
import { api, latestOnly, mayEdit } from "../parts/api.js";
import { CANCELLED, cancellable } from "../parts/cancellable.js";
import { bar, button, empty, fill, h, link, setOptions, spacer } from "../parts/dom.js";
import { draft } from "../parts/drafts.js";
import { queryEditor } from "../parts/editor.js";
import { markForm } from "../parts/mark-form.js";
import { examplesOf, fieldsOf, withMark } from "../parts/marks.js";
import { loadPage, nodeAt, pathOf, recent } from "../parts/nodes.js";
import { pagePanes } from "../parts/page-panes.js";
import { pageOfRow, resultTable } from "../parts/result-table.js";
import { fieldCards, regionCards } from "../parts/rule-report.js";
import { saveViewDialog } from "../parts/save-view.js";
import { colourAt, counted, number } from "../parts/words.js";

export function markScreen() {
  let page, collection, marks, rule, previewed, fixing;
  const [latestPage, latestText] = [latestOnly(), latestOnly()];
  const panes = pagePanes(pick);
  const address = h("strong", { class: "clip" });
  const shape = setOptions(h("select", { "aria-label": "Rows", onchange: learn }), [["page", "A row per page"], ["list", "A row per list item"]]);
  const prompt = h("div", { class: "prompt" });
  const cards = h("div", { class: "cards scroll" });
  const reach = h("span", { class: "muted" });
  const preview = resultTable({ action: "Open", onrow: openRow, clicksRows: true, extras: reach });
  // Learning runs under this button too, so that Cancel stops whatever is under way.
  const runner = cancellable("Preview", (signal, work = runEdited) => work(signal), { class: "", title: "Ctrl+Enter" });
  const editor = queryEditor({ onrun: () => runner.run(), onedit, placeholder: "The rule appears here, and you can edit it." });
  const save = () => saveViewDialog({ query: editor.text, result: previewed?.query === editor.text ? previewed.result : null });
  const saver = button("Save as view", save, { class: "primary" });
  // Each collection keeps its own marks, and what was typed over their rule.
  const kept = () => draft(["marks", collection]);
  const keep = (edited = null) => kept().set({ marks, shape: shape.value, edited });
  const isList = () => shape.value === "list";

  function offerToSave() {
    saver.disabled = !editor.text.trim();
  }

  function onedit() {
    keep(editor.text);
    offerToSave();
  }

  async function pick(node, words) {
    const path = pathOf(node);
    const { text } = await latestText(api.get(`pages/${page.version}/text`, { path }));
    const part = words?.replace(/\s+/g, " ");
    const close = () => (rest(), panes.unpick(), panes.focusTree());
    const onmark = (mark) => {
      marks = withMark(marks, { ...mark, path, url: page.url, version: page.version, order: page.nodes.indexOf(node) }, isList());
      close();
      const learning = learn();
      // One value does not show what the field's values have in common.
      if (mark.several && marks.filter((it) => it.field === mark.field).length === 1) fix(mark.field, "next");
      return learning;
    };
    const form = markForm({ node, text: part && text.includes(part) ? part : text, known: marks, name: fixing, onmark, oncancel: close });
    fill(prompt, form.element);
    form.input.focus();
  }

  function rest() {
    fixing = undefined;
    fill(prompt, h("p", {}, marks.length
      ? "Click another value to add a field. If a row is wrong, open it and correct the field on its page."
      : [h("strong", {}, "Click a value"), " in the page or in the tree, and name it. Drag across words to take only those."]));
  }

  function fix(field, which = "right") {
    fixing = field;
    fill(prompt, h("p", {}, `Click the ${which} value of `, h("strong", {}, field), " on this page. ", button("Cancel", rest, { class: "link" })));
    panes.focusTree();
  }

  function showFields() {
    const onremove = (gone) => ((marks = marks.filter((it) => !gone.includes(it))), learn());
    fill(cards, fieldCards(marks, rule, { onfix: fix, onremove }));
  }

  function highlight(places) {
    const fields = fieldsOf(marks);
    const pairs = places.map(({ field, path }) => [nodeAt(page, path), colourAt(Math.max(0, fields.indexOf(field)))]);
    panes.highlight(new Map(pairs));
    return pairs[0]?.[0];
  }

  async function showPreview(query, result, note) {
    previewed = { query, result };
    if (editor.text !== query) editor.text = query;
    editor.clearError();
    offerToSave();
    fill(reach, note);
    await preview.show(result);
    preview.point((row) => row.page === page.version);
  }

  function clear() {
    [rule, previewed, editor.text] = [null, null, ""];
    offerToSave();
    highlight([]);
    preview.showInstead(empty("The table appears here", "It covers the whole collection, from your first mark on."));
  }

  function learn() {
    keep();
    showFields();
    rest();
    return runner.run(async (signal) => {
      if (!marks.length) return clear();
      const { url } = page;
      const lesson = { examples: examplesOf(marks, isList()), is_list: isList(), collection, locate_on: url };
      try {
        const learned = await api.post("learn", lesson, { signal });
        rule = learned.rule;
        if (page.url === url) highlight(learned.places);
        await showPreview(rule.query, learned.preview, `from ${number(rule.matched)} of ${counted(rule.pages, "page")}`);
      } catch (error) {
        if (error.name === "AbortError" && error !== CANCELLED) return;
        // The rule before this mark must not be saved as if it were the new one.
        clear();
        preview.showInstead(empty("No rule was learned", error.message));
      }
      showFields();
    });
  }

  function findLists(region) {
    return runner.run(async (signal) => {
      const found = await api.post("records", { url: page.url, collection: page.collection, region }, { signal });
      const chosen = found.regions.find((it) => it.number === found.region);
      rule = null;
      keep();
      fill(prompt, h("p", {}, `This page has ${counted(found.regions.length, "list")}. Choose one, or click values to mark your own. `,
        marks.length > 0 && button("Back to my marks", learn, { class: "link" })));
      fill(cards, regionCards(found.regions, chosen.number, findLists));
      if (region) cards.querySelector("[aria-pressed=true]").focus();
      panes.reveal(highlight([chosen]));
      await showPreview(found.query, found.preview);
    });
  }

  async function runEdited(signal) {
    const query = editor.text;
    try {
      await showPreview(query, await api.post("query", { query }, { signal }));
    } catch (error) {
      if (error.name !== "AbortError") editor.showError(error);
    }
  }

  async function openRow(...row) {
    location.hash = link("mark", { version: await pageOfRow(...row) });
  }

  async function open(version) {
    page = await latestPage(loadPage(version));
    // Rules are learned from current pages.
    if (page.version !== recent.version) return location.replace(link("mark", { version: recent.version }));
    address.title = address.textContent = page.url;
    await panes.show(page);
    preview.point((row) => row.page === page.version);
    if (page.collection !== collection) {
      [collection, rule] = [page.collection, null];
      return restore(kept().get() ?? { marks: [], shape: "page" });
    }
    // A form or a choice of lists was about the page before.
    if (!fixing || prompt.querySelector("form")) rest();
    if (!rule) return showFields();
    const places = await latestPage(api.post("locate", { locator: rule.locator, url: page.url, collection }));
    panes.reveal(highlight(places));
  }

  function restore(saved) {
    [marks, shape.value] = [saved.marks, saved.shape];
    if (!saved.edited) return learn();
    clear();
    editor.text = saved.edited;
    offerToSave();
    showFields();
    rest();
    return runner.run();
  }

  function reset() {
    marks = [];
    return learn();
  }

  const workspace = h("div", { class: "screen" },
    h("div", { class: "column grow" },
      bar(address, spacer(), h("a", { class: "button", href: "#pages" }, "Other page"), button("Find lists", () => findLists())),
      panes.element,
      h("div", { class: "preview column" }, preview.element)),
    h("aside", { class: "column panel wide" },
      bar(h("strong", {}, "Fields"), spacer(), shape, button("Start over", reset)),
      prompt,
      cards,
      editor.element,
      bar(runner.element, spacer(), mayEdit() && saver)));
  const instead = empty("No pages to mark", [h("a", { href: "#pages" }, "Add some pages"), " first. Then click a value in one, and get a table of all."]);
  instead.hidden = true;

  return {
    element: h("div", { class: "screen" }, workspace, instead),
    async show({ version = recent.version }) {
      version ??= (await api.get("pages", { limit: 1 })).pages[0]?.version;
      [workspace.hidden, instead.hidden] = [!version, Boolean(version)];
      if (version && Number(version) !== page?.version) await open(version);
      // So that loading the tab again comes back to this page.
      if (page && location.hash === "#mark") history.replaceState(null, "", link("mark", { version: page.version }));
    },
  };
}
