// A view's corrections, each with its Undo.
import { api, viewPath } from "../../core/api.js";
import { h } from "../../core/preact.js";
import { announce } from "../../core/requests.js";
import { mayEdit } from "../../core/session.js";
import { toast } from "../../core/toast.js";
import { counted, cut, shortUrl } from "../../core/words.js";
import { Button, spacer } from "../../parts/controls.js";
import { idOf } from "./record.js";

/** @param {unknown} value */
const shown = (value) =>
  cut(value == null ? "empty" : typeof value === "string" ? value : JSON.stringify(value), 90);

/** @param {{ name: string, corrections: Api.Correction[] }} props */
export function Corrections({ name, corrections }) {
  /** @param {Api.Key} key */
  async function undo(key) {
    await api.post(`${viewPath(name)}/corrections/undo`, { key });
    announce("views");
    toast("Undone.");
  }
  const entries = corrections.map(({ key, hidden, values, replaced }) =>
    h(
      "div",
      { key: idOf(key), class: "correction" },
      h(
        "div",
        { class: "row" },
        h("strong", { class: "clip" }, Object.values(key).map(shortUrl).join(", ")),
        hidden && h("span", { class: "badge warn" }, "hidden"),
        spacer(),
        mayEdit() && h(Button, { class: "link", onClick: () => undo(key) }, "Undo"),
      ),
      Object.keys(values).map((column) =>
        h(
          "div",
          {},
          h("span", { class: "muted" }, `${column}: `),
          h("del", {}, shown(replaced[column])),
          " ",
          h("ins", {}, shown(values[column])),
        ),
      ),
    ),
  );
  return h(
    "div",
    { class: "corrections scroll", "aria-label": "Corrections", role: "region" },
    h("h3", {}, counted(corrections.length, "correction")),
    entries,
  );
}
