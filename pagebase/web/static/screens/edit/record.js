// One record of a view, as a form.
import { api, asRefusal, Refusal, viewPath } from "../../core/api.js";
import { useDraft } from "../../core/drafts.js";
import { h, useEffect, useRef, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { mayEdit } from "../../core/session.js";
import { toast } from "../../core/toast.js";
import { cut } from "../../core/words.js";
import { Bar, Button, Pending, spacer } from "../../parts/controls.js";
import { Dialog, Field, Form, FormError, SubmitButton } from "../../parts/form.js";
import { openPage } from "../../parts/result-table.js";

/** @typedef {{ row: Api.Row, index: number, result: Api.Table }} Opened */
/** `seen` is what the cell held when the typing began. @typedef {{ text: string, seen: string }} Typed */

const LONG_TEXT = 60;

/** @param {Api.Row} row @param {string[]} columns @param {string[]} names @returns {Api.Key} */
export const keyOf = (row, columns, names) =>
  Object.fromEntries(names.map((name) => [name, row.cells[columns.indexOf(name)] ?? ""]));

/** A text that is equal for equal keys. @param {Api.Key} key */
export const idOf = (key) => JSON.stringify(Object.entries(key).sort());

/** What was typed and not yet saved, by record and column. @param {string} name */
export const useTyped = (name) =>
  useDraft(["records", name], /** @type {Record<string, Record<string, Typed> | undefined>} */ ({}));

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
  }, [Boolean(row)]);
  const isSaving = useRef(false);
  const [question, setQuestion] = useState(
    /** @type {{ text: string, answer: () => unknown } | null} */ (null),
  );
  if (!row) return h(Pending, { of: whole });

  const key = keyOf(row, result.columns, view.key);
  const id = idOf(key);
  const typed = allTyped[id] ?? {};

  const path = `${viewPath(view.name)}/corrections`;

  /** Gives what is left. @param {(now: [string, Typed][]) => [string, Typed][]} change */
  function retype(change) {
    /** @type {[string, Typed][]} */
    let left = [];
    setAllTyped((all) => {
      left = change(Object.entries(all[id] ?? {}));
      return { ...all, [id]: left.length ? Object.fromEntries(left) : undefined };
    });
    return left;
  }

  /** Once the user knows the stored corrections of these columns, a save may replace them. @param {string[]} columns */
  async function catchUp(columns) {
    /** @type {Api.Correction[]} */
    const listed = await api.get(path);
    const texts = new Map(Object.entries(listed.find((it) => idOf(it.key) === id)?.texts ?? {}));
    retype((now) =>
      now.map(([name, it]) => [
        name,
        columns.includes(name) && texts.has(name) ? { ...it, seen: texts.get(name) ?? "" } : it,
      ]),
    );
  }

  /**
   * If other rows have this key too, it asks first.
   * @param {object} change @param {() => unknown} onDone @returns {Promise<void>}
   */
  async function send(change, onDone, only_one = true) {
    isSaving.current = true;
    try {
      await api.post(path, { key, variables, only_one, ...change });
      await onDone();
    } catch (error) {
      const { message, details } = asRefusal(error);
      if (details.field === "only_one")
        return setQuestion({ text: message, answer: () => send(change, onDone, false) });
      if (details.field !== "seen") throw error;
      await catchUp(Object.keys(typed));
      throw new Refusal({
        error: `Not saved: ${message}. Save again to replace that, or discard your text.`,
      });
    } finally {
      isSaving.current = false;
      onChange();
    }
  }

  /** @param {(it: Typed) => string | null} part */
  const byColumn = (part) => Object.fromEntries(Object.entries(typed).map(([name, it]) => [name, part(it)]));

  function save() {
    if (!allTyped[id]) return toast("Nothing was changed.");
    return send({ values: byColumn((it) => it.text || null), seen: byColumn((it) => it.seen) }, async () => {
      toast("Corrected.");
      // What was typed during the save stays, and so does the form.
      if (retype((now) => now.filter(([name, it]) => it.text !== typed[name]?.text)).length)
        await catchUp(Object.keys(typed));
      else onClose();
    });
  }

  const hide = () =>
    send({ hide: true }, () => {
      toast("Hidden.");
      onClose();
    });

  const inputs = result.columns.map((name, i) => {
    const stored = row.cells[i] ?? "";
    const { text: value, seen } = Object.hasOwn(typed, name) ? typed[name] : { text: stored, seen: stored };
    const isKey = view.key.includes(name);
    const isLong = !isKey && (seen.length > LONG_TEXT || /[\r\n]/.test(seen + value));
    return h(Field, {
      label: isKey ? `${name} (key)` : name,
      name,
      value,
      readOnly: isKey || !mayEdit(),
      rows: isLong ? Math.min(12, 1 + Math.ceil(seen.length / 45)) : undefined,
      hint: Object.hasOwn(typed, name) ? `Stored: ${cut(stored, 200) || "empty"}` : undefined,
      onText: (text) =>
        retype((now) =>
          [...now, /** @type {[string, Typed]} */ ([name, { text, seen }])].filter(
            ([other]) => other !== name || text !== seen || isSaving.current,
          ),
        ),
    });
  });
  return [
    h(
      Form,
      { class: "column grow", label: "Record", onSubmit: save, onEscape: onClose },
      h("div", { ref: fields, class: "fields scroll grow" }, inputs),
      h(FormError, {}),
      h(
        Bar,
        {},
        mayEdit() && h(SubmitButton, {}, "Save correction"),
        mayEdit() && h(Button, { onClick: hide }, "Hide record"),
        allTyped[id] && h(Button, { class: "link", onClick: () => retype(() => []) }, "Discard"),
        spacer(),
        h(Button, { class: "link", onClick: () => openPage(row, index, result) }, "Its page"),
      ),
    ),
    question &&
      h(
        Dialog,
        {
          title: "This key repeats",
          action: "Change them all",
          onSubmit: question.answer,
          onClose: () => setQuestion(null),
        },
        h("p", {}, `${question.text}.`),
        h(
          "p",
          {},
          "To change one alone, first choose a key that tells the rows apart, under the view's Settings.",
        ),
      ),
  ];
}
