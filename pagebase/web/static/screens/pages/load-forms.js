// The forms that add, upload and crawl. Each field is named as the API names it.
import { api } from "../../core/api.js";
import { h } from "../../core/preact.js";
import { crawlOptions } from "../../parts/crawl-options.js";
import { Checkbox, Dialog, DialogButton, Field, linesOf, textOf } from "../../parts/form.js";

/** @typedef {{ collection: string | null, onStart: () => void }} Props */
/** @typedef {Props & { onClose: () => void }} FormProps */

/** @param {Props} props */
export const LoadButtons = (props) =>
  Object.entries({ "Add URL": AddForm, Upload: UploadForm, Crawl: CrawlForm }).map(([label, form]) =>
    h(DialogButton, { dialog: (onClose) => h(form, { ...props, onClose }) }, label),
  );

/** @param {FormData} values */
const addresses = (values) => ({
  urls: linesOf(values, "urls"),
  collection: textOf(values, "collection"),
  encoding: textOf(values, "encoding") || null,
  timeout: Number(values.get("timeout")),
  assets: values.has("assets"),
});

const assetsField = () =>
  h(Checkbox, { name: "assets", defaultChecked: true }, "Also store style sheets, pictures and fonts");
const encodingField = () =>
  h(Field, { label: "Encoding", name: "encoding", placeholder: "as the page says" });
const timeoutField = () =>
  h(Field, {
    label: "Timeout, seconds",
    name: "timeout",
    type: "number",
    min: 1,
    defaultValue: "30",
    required: true,
  });

/** @param {Children[]} fields */
const moreOptions = (...fields) =>
  h("details", {}, h("summary", {}, "More options"), h("div", { class: "row top-aligned" }, fields));

/** @param {string} label */
const urlsField = (label) =>
  h(Field, {
    label,
    name: "urls",
    rows: 3,
    required: true,
    placeholder: "example.org/news",
    hint: "One on each line.",
  });

/** @param {string | null} name */
const collectionField = (name) =>
  h(Field, { label: "Collection", name: "collection", defaultValue: name ?? "pages", required: true });

/**
 * If the form was cancelled while the server was starting the load, that is stopped again.
 * @param {string} path @param {object} body @param {AbortSignal} signal
 */
async function start(path, body, signal) {
  const { id } = await api.post(`loads/${path}`, body);
  if (signal.aborted) await api.delete(`loads/${id}`);
}

/** @param {FormProps} props */
function AddForm({ collection, onStart, onClose }) {
  /** @param {FormData} values @param {AbortSignal} signal */
  const onSubmit = (values, signal) => start("add", addresses(values), signal).finally(onStart);
  return h(
    Dialog,
    { title: "Add pages by URL", action: "Add", onSubmit, onClose },
    urlsField("URLs"),
    collectionField(collection),
    assetsField(),
    moreOptions(timeoutField(), encodingField()),
  );
}

/** @param {FormProps} props */
function UploadForm({ collection, onStart, onClose }) {
  /** @param {FormData} values @param {AbortSignal} signal */
  async function onSubmit(values, signal) {
    const body = new FormData();
    for (const file of values.getAll("files")) body.append("files", file);
    const parameters = {
      collection: textOf(values, "collection"),
      base_url: textOf(values, "base_url"),
      encoding: textOf(values, "encoding"),
      assets: values.has("assets"),
      hold: true,
    };
    // The server holds the files until it is told to start, so Cancel stores nothing, however late it comes.
    const { id } = await api.post("loads/upload", body, { parameters, signal });
    signal.throwIfAborted();
    await start(`${id}/start`, {}, signal).finally(onStart);
  }
  return h(
    Dialog,
    { title: "Upload files", action: "Upload", onSubmit, onClose },
    h(Field, {
      label: "Files",
      name: "files",
      type: "file",
      multiple: true,
      required: true,
      hint: "HTML, XML, JSON, CSV, PDF, zip, tar, WARC or HAR.",
    }),
    h(Field, {
      label: "Base URL",
      name: "base_url",
      placeholder: "example.org/",
      hint: "Optional. A file's URL is this and its name.",
    }),
    collectionField(collection),
    assetsField(),
    moreOptions(encodingField()),
  );
}

/** @param {FormProps} props */
function CrawlForm({ collection, onStart, onClose }) {
  /** @param {FormData} values @param {AbortSignal} signal */
  function onSubmit(values, signal) {
    const options = {
      ...addresses(values),
      ...crawlOptions(values),
      accept: values.has("accept"),
    };
    return start("crawl", options, signal).finally(onStart);
  }
  return h(
    Dialog,
    { title: "Crawl a site", action: "Start", onSubmit, onClose },
    urlsField("Start URLs"),
    h(
      "div",
      { class: "row top-aligned" },
      h(Field, {
        label: "Most pages",
        name: "max_pages",
        type: "number",
        min: 1,
        defaultValue: "500",
        required: true,
      }),
      h(Field, { label: "Depth", name: "depth", type: "number", min: 0, placeholder: "any" }),
      h(Field, {
        label: "Delay, seconds",
        name: "delay",
        type: "number",
        min: 0,
        step: "any",
        defaultValue: "0.5",
        required: true,
      }),
    ),
    h(Field, {
      label: "Follow",
      name: "follow",
      class: "code",
      placeholder: "//a/@href",
      hint: "Optional. An XPath for the links to walk.",
    }),
    h(Field, {
      label: "Keep",
      name: "keep",
      class: "code",
      placeholder: "//article",
      hint: "Optional. Store only pages on which this XPath holds.",
    }),
    collectionField(collection),
    assetsField(),
    h(Checkbox, { name: "new_only" }, "Skip pages that are stored already"),
    h(Checkbox, { name: "accept" }, "Accept that most pages are gone"),
    moreOptions(
      h(Field, { label: "Other hosts", name: "allow_host", placeholder: "*.example.org" }),
      timeoutField(),
      encodingField(),
    ),
  );
}
