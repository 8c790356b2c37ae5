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
import { Dialog, Field, textOf } from "../../parts/form.js";
import { chooseViewInputs } from "../../parts/run-inputs.js";
import { KeyField, keyIn } from "../../parts/save-view.js";

/** The text that was typed over a view's query, and the revision that it started from. @param {string} name */
export const useUnsavedQuery = (name) =>
  useDraft(["view", name], /** @type {{ text: string, basedOn: number } | null} */ (null));

/** @param {{ view: Api.View }} props */
export function ViewQuery({ view: listed }) {
  const path = viewPath(listed.name);
  const [unsaved, setUnsaved] = useUnsavedQuery(listed.name);

  const saver = useAction(async (_, /** @type {string} */ query, /** @type {number} */ basedOn) => {
    try {
      /** @type {Api.View} */
      const saved = await api.put(path, { query, based_on: basedOn });
      // What was typed during the save stays, as a draft of the new revision.
      setUnsaved((now) => (now && now.text !== query ? { ...now, basedOn: saved.revision } : null));
      toast(`Saved as revision ${saved.revision}.`);
      return saved;
    } catch (error) {
      if (asRefusal(error).status !== 409) throw error;
      const { revision } = await api.get(path);
      setUnsaved((now) => ({ text: now?.text ?? query, basedOn: revision }));
      throw new Refusal({
        error: `Revision ${revision} was saved meanwhile. Discard your text to see it, or save again to replace it.`,
      });
    } finally {
      announce("views");
    }
  });
  const view = saver.data && saver.data.revision > listed.revision ? saver.data : listed;
  const { text, basedOn } = unsaved ?? { text: view.query, basedOn: view.revision };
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
    const definition = { query: view.query, key: keyIn(values), description: textOf(values, "description") };
    const { revision } = await api.put(viewPath(name), { ...definition, based_on: view.revision });
    setUnsaved((now) => (now?.basedOn === view.revision ? { ...now, basedOn: revision } : now));
    announce("views");
  };
  return h(
    Dialog,
    { title: `Settings of ${name}`, action: "Save", onSubmit, onClose },
    h(Field, { label: "Description", name: "description", defaultValue: view.description }),
    h(KeyField, { result: table, chosen: view.key }),
  );
}

/** @param {{ name: string, onClose: () => void }} props */
export function RemoveDialog({ name, onClose }) {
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
    h("p", {}, "Its runs and corrections are erased with it."),
  );
}
