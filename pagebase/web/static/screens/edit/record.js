// One record of a view, as a form.
import { api, viewPath } from "../../core/api.js";
import { useDraft } from "../../core/drafts.js";
import { h, useEffect, useRef } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { mayEdit } from "../../core/session.js";
import { toast } from "../../core/toast.js";
import { Bar, Button, Pending, spacer } from "../../parts/controls.js";
import { Field, Form, FormError, SubmitButton } from "../../parts/form.js";
import { openPage } from "../../parts/result-table.js";

/** @typedef {{ row: Api.Row, index: number, result: Api.Table }} Opened */

const LONG_TEXT = 60;

/** @param {Api.Row} row @param {string[]} columns @param {string[]} names @returns {Api.Key} */
export const keyOf = (row, columns, names) =>
  Object.fromEntries(names.map((name) => [name, row.cells[columns.indexOf(name)] ?? ""]));

/** A text that is equal for equal keys. @param {Api.Key} key */
export const idOf = (key) => JSON.stringify(Object.entries(key).sort());

/** What was typed and not yet saved, by record and column. @param {string} name */
export const useTyped = (name) =>
  useDraft(["records", name], /** @type {Record<string, Record<string, string> | undefined>} */ ({}));

/** @param {{ view: Api.Summary, opened: Opened, variables: Api.Inputs["variables"], onClose: () => void, onChange: () => void }} props */
export function RecordForm({ view, opened: { row: shown, index, result }, variables, onClose, onChange }) {
  const whole = useRequest(
    shown.is_cut && ((signal) => api.get(`results/${result.id}/rows/${index}`, { signal })),
    [],
  );
  /** @type {Api.Row | undefined} */
  const row = shown.is_cut ? whole.data : shown;
  const [allTyped, setAllTyped] = useTyped(view.name);
  const fields = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => {
    const first =
      fields.current?.querySelector("[name]:not([readonly])") ?? fields.current?.querySelector("[name]");
    if (first instanceof HTMLElement) first.focus();
  }, [row]);
  if (!row) return h(Pending, { of: whole });

  const key = keyOf(row, result.columns, view.key);
  const id = idOf(key);
  const typed = allTyped[id] ?? {};

  /** @param {(now: [string, string][]) => [string, string][]} change */
  const retype = (change) =>
    setAllTyped((all) => {
      const pairs = change(Object.entries(all[id] ?? {}));
      return { ...all, [id]: pairs.length ? Object.fromEntries(pairs) : undefined };
    });

  /** @param {object} change @param {string} message */
  async function send(change, message) {
    await api.post(`${viewPath(view.name)}/corrections`, { key, variables, ...change });
    onChange();
    onClose();
    toast(message);
  }

  async function onSubmit() {
    if (!allTyped[id]) return toast("Nothing was changed.");
    await send(
      { values: Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, text || null])) },
      "Corrected.",
    );
    // What was typed during the save stays.
    retype((now) => now.filter(([name, text]) => text !== typed[name]));
  }

  const inputs = result.columns.map((name, i) => {
    const stored = row.cells[i] ?? "";
    const value = Object.hasOwn(typed, name) ? typed[name] : stored;
    const isKey = view.key.includes(name);
    const isLong = !isKey && (stored.length > LONG_TEXT || /[\r\n]/.test(stored + value));
    return h(Field, {
      label: isKey ? `${name} (key)` : name,
      name,
      value,
      readOnly: isKey || !mayEdit(),
      rows: isLong ? Math.min(12, 1 + Math.ceil(stored.length / 45)) : undefined,
      onText: (text) =>
        retype((now) =>
          [...now, /** @type {[string, string]} */ ([name, text])].filter(
            ([other]) => other !== name || text !== stored,
          ),
        ),
    });
  });
  return h(
    Form,
    { class: "column grow", label: "Record", onSubmit, onEscape: onClose },
    h("div", { ref: fields, class: "fields scroll grow" }, inputs),
    h(FormError, {}),
    h(
      Bar,
      {},
      mayEdit() && h(SubmitButton, {}, "Save correction"),
      mayEdit() && h(Button, { onClick: () => send({ hide: true }, "Hidden.") }, "Hide record"),
      allTyped[id] && h(Button, { class: "link", onClick: () => retype(() => []) }, "Discard"),
      spacer(),
      h(Button, { class: "link", onClick: () => openPage(row, index, result) }, "Its page"),
    ),
  );
}
