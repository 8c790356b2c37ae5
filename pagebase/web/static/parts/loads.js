// Adding, uploading and crawling, and watching them go.
import { api, mayEdit } from "./api.js";
import { dialog } from "./dialog.js";
import { button, checkbox, field, fill, h, spacer } from "./dom.js";
import { counted, number } from "./words.js";

const POLL_PAUSE = 700;

const lines = (text) => text.split("\n").map((it) => it.trim()).filter(Boolean);
const input = (name, attributes) => h("input", { name, ...attributes });

/** `onprogress` is called when there may be new pages, and `onshow(collection)` to list them. */
export function loadPanel(currentCollection, onprogress, onshow) {
  const element = h("div", { class: "loads", role: "status" });
  const [dismissed, reported] = [new Set(), new Set()];
  let timer, seen;

  async function poll() {
    const loads = await api.get("loads");
    clearTimeout(timer);
    const running = loads.filter((it) => it.state === "running");
    if (running.length) timer = setTimeout(poll, POLL_PAUSE);
    if (!seen) for (const load of loads) if (!running.includes(load)) dismissed.add(load.id);
    const [before, now] = [seen, JSON.stringify(loads)];
    if (now === before) return;
    seen = now;
    // Older reports give way to the list of pages, unless they have something to say.
    for (const { id, report } of loads.slice(1)) if (reported.has(id) && !report.failed && !report.note) dismissed.add(id);
    for (const load of loads) if (load.report) reported.add(load.id);
    fill(element, loads.filter((it) => !dismissed.has(it.id)).map(card));
    if (before) await onprogress();
  }

  function card({ id, kind, source, collection, state, done, total, report, error }) {
    const isRunning = state === "running";
    const stop = () => api.delete(`loads/${id}`).then(poll);
    const dismiss = () => (dismissed.add(id), made.remove());
    const made = h("div", { class: "load" },
      h("div", { class: "row" },
        h("strong", { class: "clip", title: source }, `${kind} ${source}`),
        spacer(),
        isRunning ? mayEdit() && button("Stop", stop) : button("×", dismiss, { class: "quiet", "aria-label": "Dismiss" })),
      isRunning && h("progress", total && done ? { value: done, max: total } : {}),
      isRunning && h("div", { class: "muted" }, total ? `${number(done)} of ${counted(total, "page")}` : counted(done, "page")),
      state === "stopped" && h("div", {}, `Stopped after ${counted(done, "page")}.`),
      report && h("div", {}, tally(report), report.note && `; ${report.note}`, " ",
        report.added + report.changed > 0 && button(`Show ${collection}`, () => onshow(collection), { class: "link" })),
      [error, ...(report?.failures ?? [])].map((it) => it && h("div", { class: "bad-text" }, it)));
    return made;
  }

  const collectionField = () =>
    field("Collection", input("collection", { value: currentCollection() || "pages", required: true }));
  const urlsField = (label) =>
    field(label, h("textarea", { name: "urls", rows: 3, required: true, placeholder: "https://" }), "One on each line.");
  const addresses = (form) => ({ urls: lines(form.urls.value), collection: form.collection.value });

  const add = () =>
    dialog("Add pages by URL", [urlsField("URLs"), collectionField()], "Add", (form) =>
      api.post("loads/add", addresses(form)).then(poll));

  const upload = () =>
    dialog("Upload files", [
      field("Files", input("files", { type: "file", multiple: true, required: true }), "HTML, XML, zip, tar, WARC or HAR."),
      field("Base URL", input("base", { placeholder: "https://example.org/" }), "Optional. A file's URL is this and its name."),
      collectionField(),
    ], "Upload", async (form) => {
      const body = new FormData();
      for (const file of form.files.files) body.append("files", file);
      const parameters = { collection: form.collection.value, base_url: form.base.value.trim() };
      await api.post("loads/upload", body, { parameters });
      await poll();
    });

  const crawl = () =>
    dialog("Crawl a site", [
      urlsField("Start URLs"),
      h("div", { class: "row" },
        field("Most pages", input("most", { type: "number", min: 1, value: 500, required: true })),
        field("Depth", input("depth", { type: "number", min: 0, placeholder: "any" })),
        field("Delay, seconds", input("delay", { type: "number", min: 0, step: "any", value: 0.5, required: true }))),
      field("Follow", input("follow", { class: "code", placeholder: "//a/@href" }), "Optional. An XPath for the links to walk."),
      field("Keep", input("keep", { class: "code", placeholder: "//article" }), "Optional. Store only pages on which this XPath holds."),
      collectionField(),
      checkbox("Skip pages that are stored already", { name: "newOnly" }),
      checkbox("Accept that most pages are gone", { name: "accept" }),
    ], "Start", (form) =>
      api.post("loads/crawl", {
        ...addresses(form),
        max_pages: form.most.valueAsNumber,
        depth: form.depth.value ? form.depth.valueAsNumber : null,
        delay: form.delay.valueAsNumber,
        follow: lines(form.follow.value),
        keep: form.keep.value.trim() || null,
        new_only: form.newOnly.checked,
        accept: form.accept.checked,
      }).then(poll));

  const buttons = () => [button("Add URL", add), button("Upload", upload), button("Crawl", crawl)];
  return { element, poll, buttons };
}

function tally({ added, changed, unchanged, removed, failed, skipped }) {
  const skips = Object.entries(skipped).map(([reason, count]) => [`skipped (${reason})`, count]);
  const others = [...Object.entries({ changed, unchanged, removed, failed }), ...skips];
  const shown = [["added", added], ...others.filter(([, count]) => count)];
  return shown.map(([what, count]) => `${number(count)} ${what}`).join(", ");
}
