// Changing a view: its query, its settings, and removing it.
import { api, asRefusal, Refusal, viewPath } from "../../core/api.js";
import { useDraft } from "../../core/drafts.js";
import { h } from "../../core/preact.js";
import { announce, useAction, useRequest } from "../../core/requests.js";
import { go } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { toast } from "../../core/toast.js";
import { Bar, Button, spacer } from "../../parts/controls.js";
import { QueryEditor } from "../../parts/editor.js";
import { Dialog, Field, linesOf, textOf } from "../../parts/form.js";
import { chooseViewInputs } from "../../parts/run-inputs.js";
import { KeyField, keyIn } from "../../parts/save-view.js";

/** The text that was typed over a view's query, and the `saved` time of the revision that it started from. @param {string} name */
export const useUnsavedQuery = (name) =>
  useDraft(["view", name], /** @type {{ text: string, basedOn: string } | null} */ (null));

/** @param {{ view: Api.View }} props */
export function ViewQuery({ view: listed }) {
  const path = viewPath(listed.name);
  const [unsaved, setUnsaved] = useUnsavedQuery(listed.name);

  const saver = useAction(async (_, /** @type {string} */ query, /** @type {string} */ basedOn) => {
    try {
      /** @type {Api.View} */
      const saved = await api.put(path, { query, based_on: basedOn });
      // What was typed during the save stays, as a draft of the new revision.
      setUnsaved((now) => (now && now.text !== query ? { ...now, basedOn: saved.saved } : null));
      toast(`Saved as revision ${saved.revision}.`);
      return saved;
    } catch (error) {
      if (asRefusal(error).status !== 409) throw error;
      const { revision, saved } = await api.get(path);
      setUnsaved((now) => ({ text: now?.text ?? query, basedOn: saved }));
      throw new Refusal({
        error: `Revision ${revision} was saved meanwhile. Discard your text to see it, or save again to replace it.`,
      });
    } finally {
      announce("views");
    }
  });
  const view = saver.data && Date.parse(saver.data.saved) > Date.parse(listed.saved) ? saver.data : listed;
  const { text, basedOn } = unsaved ?? { text: view.query, basedOn: view.saved };
  const save = () => mayEdit() && saver.run(text, basedOn);

  function discard() {
    setUnsaved(null);
    saver.cancel();
  }

  return h(
    "div",
    { class: "column grow" },
    h(QueryEditor, {
      value: text,
      readOnly: !mayEdit(),
      error: saver.error,
      onRun: save,
      onChange: (text) => setUnsaved(text === view.query && !saver.isBusy ? null : { text, basedOn }),
    }),
    mayEdit() &&
      h(
        Bar,
        {},
        unsaved && h("span", { class: "badge warn" }, "not saved"),
        unsaved && h(Button, { class: "link", onClick: discard }, "Discard"),
        spacer(),
        h(Button, { onClick: save }, "Save revision"),
      ),
  );
}

/** @param {{ name: string, table?: Api.Table, onClose: () => void }} props */
export function SettingsDialog({ name, table, onClose }) {
  const [, setUnsaved] = useUnsavedQuery(name);
  const loaded = useRequest((signal) => api.get(viewPath(name), { signal }), [name]);
  /** @type {Api.View | undefined} */
  const view = loaded.data;
  if (loaded.error)
    return h(
      Dialog,
      { title: `Settings of ${name}`, action: "Close", onSubmit: () => {}, onClose },
      loaded.error.message,
    );
  if (!view) return null;

  /** @param {FormData} values */
  const onSubmit = async (values) => {
    const settings = {
      key: keyIn(values),
      checks: linesOf(values, "checks"),
      description: textOf(values, "description"),
    };
    try {
      const { saved } = await api.put(viewPath(name), {
        ...settings,
        query: view.query,
        based_on: view.saved,
      });
      setUnsaved((now) => (now?.basedOn === view.saved ? { ...now, basedOn: saved } : now));
    } catch (error) {
      if (asRefusal(error).status !== 409) throw error;
      loaded.reload();
      throw new Refusal({
        error: `Not saved: ${asRefusal(error).message}. Save again to give it these settings.`,
      });
    } finally {
      announce("views");
    }
  };
  return h(
    Dialog,
    { title: `Settings of ${name}`, action: "Save", onSubmit, onClose },
    h(Field, { label: "Description", name: "description", defaultValue: view.description }),
    h(KeyField, { result: table, chosen: view.key }),
    h(Field, {
      label: "Checks",
      name: "checks",
      class: "code",
      rows: 3,
      defaultValue: view.checks.map((it) => it.replace(/\s*\n\s*/g, " ")).join("\n"),
      placeholder: "?price > 0",
      hint: "Conditions that every row must meet, one on each line. A run fails if a row does not.",
    }),
  );
}

/** `readers` are the views that read it. @param {{ name: string, readers: string[], onClose: () => void }} props */
export function RemoveDialog({ name, readers, onClose }) {
  const [, setUnsaved] = useUnsavedQuery(name);
  async function onSubmit() {
    await api.delete(viewPath(name));
    setUnsaved(null);
    chooseViewInputs(name, null);
    announce("views");
    go("views");
  }
  return h(
    Dialog,
    { title: `Remove ${name}?`, action: "Remove", onSubmit, onClose },
    h(
      "p",
      {},
      readers.length
        ? `It is read by ${readers.join(", ")}, which must be changed or removed first.`
        : "Its runs, corrections and schedule are erased with it.",
    ),
  );
}
