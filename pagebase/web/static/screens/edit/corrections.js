// A view's corrections. Each change has its own Undo, and then stays in its place with a Redo.
import { api, viewPath } from "../../core/api.js";
import { useDraft } from "../../core/drafts.js";
import { h } from "../../core/preact.js";
import { announce } from "../../core/requests.js";
import { mayEdit } from "../../core/session.js";
import { counted, cut, shortUrl } from "../../core/words.js";
import { Button, spacer } from "../../parts/controls.js";
import { idOf } from "./record.js";

/**
 * One cell's new text, or with no `column` the hiding of a record.
 * @typedef {{ key: Api.Key, time: string, column?: string, text?: string | null, replaced?: string | null, isUndone?: boolean }} Change
 */

const MOST_UNDONE = 50;

/** @param {Change} change */
const placeOf = ({ key, column }) => JSON.stringify([idOf(key), column]);

/** @param {Api.Correction} correction @returns {Change[]} */
const changesIn = ({ key, time, hidden, texts, replaced_texts }) => [
  ...(hidden ? [{ key, time }] : []),
  ...Object.entries(texts).map(([column, text]) => ({
    key,
    time,
    column,
    text,
    replaced: replaced_texts[column],
  })),
];

/** @param {string | null} [text] */
const shown = (text) => cut(text || "empty", 90);

/**
 * `columns` are the view's, if it has given rows.
 * @param {{ name: string, corrections: Api.Correction[], columns?: string[], variables: Api.Inputs["variables"] }} props
 */
export function Corrections({ name, corrections, columns, variables }) {
  const path = `${viewPath(name)}/corrections`;
  const [undone, setUndone] = useDraft(["undone", name], /** @type {Change[]} */ ([]));
  const changes = new Map(undone.map((it) => [placeOf(it), it]));
  for (const change of corrections.flatMap(changesIn)) {
    // With the same time, the list is from before the undoing.
    if (changes.get(placeOf(change))?.time !== change.time) changes.set(placeOf(change), change);
  }
  const inOrder = [...changes.values()].sort(
    (a, b) => Date.parse(a.time) - Date.parse(b.time) || (placeOf(a) < placeOf(b) ? -1 : 1),
  );

  /** @param {Change} change */
  async function undo(change) {
    const { key, column, text } = change;
    const what = column === undefined ? { unhide: true } : { columns: [column], seen: { [column]: text } };
    await api.post(`${path}/undo`, { key, ...what }).finally(() => announce("views"));
    setUndone((now) =>
      [...now.filter((it) => placeOf(it) !== placeOf(change)), { ...change, isUndone: true }].slice(
        -MOST_UNDONE,
      ),
    );
  }

  /** @param {Change} change */
  async function redo({ key, column, text, replaced }) {
    const what =
      column === undefined
        ? { hide: true }
        : { values: { [column]: text }, seen: { [column]: replaced }, replaced: { [column]: replaced } };
    await api.post(path, { key, variables, ...what }).finally(() => announce("views"));
  }

  /** @param {Change} change */
  function line(change) {
    const { column, text, replaced, isUndone } = change;
    const label = isUndone ? "Redo" : column === undefined ? "Unhide" : "Undo";
    return h(
      "div",
      { key: placeOf(change), class: `row top-aligned change ${isUndone ? "undone" : ""}` },
      column === undefined
        ? h("span", { class: "badge warn" }, "hidden")
        : h(
            "span",
            {},
            h("span", { class: "muted" }, `${column}: `),
            h("del", {}, shown(replaced)),
            " ",
            h("ins", {}, shown(text)),
            columns &&
              !columns.includes(column) &&
              h("div", { class: "bad-text" }, "The view has no such column now."),
          ),
      spacer(),
      isUndone && h("span", { class: "badge" }, "undone"),
      mayEdit() && h(Button, { class: "link", onClick: () => (isUndone ? redo : undo)(change) }, label),
    );
  }

  const entries = [...Map.groupBy(inOrder, (it) => idOf(it.key))].map(([id, own]) =>
    h(
      "div",
      { key: id, class: "correction" },
      h("strong", { class: "clip" }, Object.values(own[0].key).map(shortUrl).join(", ")),
      own.map(line),
    ),
  );
  return h(
    "div",
    { class: "corrections scroll", "aria-label": "Corrections", role: "region" },
    h("h3", {}, counted(corrections.length, "correction")),
    entries,
  );
}
