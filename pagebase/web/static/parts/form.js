// Forms that are sent once, stay open when they are refused, and say why at the field.
import { createContext, h, useContext, useEffect, useId, useRef, useState } from "../core/preact.js";
import { useAction } from "../core/requests.js";

/** @import { Refusal } from "../core/api.js" */
/** @typedef {(values: FormData, signal: AbortSignal) => unknown} Submit */

const FormState = createContext(/** @type {{ isBusy?: boolean, error?: Refusal, field?: string }} */ ({}));

/**
 * If `onSubmit` throws a refusal, it shows at the `Field` whose name is the refusal's `field`, or
 * else in `FormError`. Its signal is aborted when the form goes, if `abortsOnClose`.
 * @param {{ onSubmit: Submit, onEscape?: () => void, abortsOnClose?: boolean, label?: string, class?: string, children?: Children }} props
 */
export function Form({ onSubmit, onEscape, abortsOnClose, label, children, ...props }) {
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const { run, cancel, isBusy, error } = useAction((signal) =>
    onSubmit(new FormData(form.current ?? undefined), signal),
  );
  const refused = form.current?.elements.namedItem(error?.details.field ?? "");
  useEffect(() => {
    if (!(refused instanceof HTMLElement)) return;
    refused.closest("details")?.setAttribute("open", "");
    refused.focus();
  }, [error]);
  useEffect(() => (abortsOnClose ? cancel : undefined), []);
  return h(
    "form",
    {
      ...props,
      ref: form,
      "aria-label": label,
      onSubmit(event) {
        event.preventDefault();
        run();
      },
      onKeyDown(event) {
        if (event.key === "Escape") onEscape?.();
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      },
    },
    h(
      FormState.Provider,
      { value: { isBusy, error, field: refused ? error?.details.field : undefined } },
      children,
    ),
  );
}

/** The refusal that concerns no single field. */
export function FormError() {
  const { error, field } = useContext(FormState);
  return error && !field && h("p", { class: "notice bad", role: "alert" }, error.message);
}

/** @param {{ children?: Children }} props */
export function SubmitButton({ children }) {
  return h("button", { class: "primary", "aria-busy": useContext(FormState).isBusy }, children);
}

/**
 * A labelled input, or with `rows` a text area. Name it as the API names the value.
 * @param {{ label: string, name: string, hint?: string, rows?: number, onText?: (text: string) => void } & import("preact").InputHTMLAttributes<HTMLInputElement>} props
 */
export function Field({ label, hint, onText, ...props }) {
  const { error, field } = useContext(FormState);
  const isRefused = field === props.name;
  const id = useId();
  const control = h(
    /** @type {"input"} */ (props.rows ? "textarea" : "input"),
    /** @type {Tags["input"] & {}} */ ({
      autocomplete: "off",
      "aria-invalid": isRefused,
      "aria-describedby": id,
      onInput: (event) => onText?.(event.currentTarget.value),
      ...props,
    }),
  );
  return h(
    "div",
    { class: "field" },
    h("label", {}, h("span", {}, label), control),
    isRefused
      ? h("small", { id, class: "bad-text", role: "alert" }, error?.message.replace(`${field}: `, ""))
      : hint && h("small", { id }, hint),
  );
}

/** @param {{ children?: Children, name?: string, value?: string, title?: string, checked?: boolean, defaultChecked?: boolean, onChange?: (isChecked: boolean) => void }} props */
export const Checkbox = ({ children, title, onChange, ...props }) =>
  h(
    "label",
    { class: "check", title },
    h("input", { type: "checkbox", onChange: (event) => onChange?.(event.currentTarget.checked), ...props }),
    children,
  );

/**
 * A modal form, open for as long as it is drawn. It closes once `onSubmit` has succeeded. Cancel and
 * Escape close it too, and abort the signal of a submission that is under way.
 * @param {{ title: string, action: string, onSubmit: Submit, onClose: () => void, children?: Children }} props
 */
export function Dialog({ title, action, onSubmit, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useEffect(() => dialog.current?.showModal(), []);
  // Closing it, and not just removing it, gives the focus back to the button that opened it.
  const close = () => {
    dialog.current?.close();
    onClose();
  };
  /** @param {FormData} values @param {AbortSignal} signal */
  async function submit(values, signal) {
    await onSubmit(values, signal);
    if (!signal.aborted) close();
  }
  return h(
    "dialog",
    { ref: dialog, "aria-label": title, onClose },
    h(
      Form,
      { onSubmit: submit, abortsOnClose: true },
      h("h2", {}, title),
      children,
      h(FormError, {}),
      h(
        "div",
        { class: "actions" },
        h("button", { type: "button", onClick: close }, "Cancel"),
        h(SubmitButton, {}, action),
      ),
    ),
  );
}

/**
 * A button, and the dialog that it opens.
 * @param {{ dialog: (onClose: () => void) => Children, class?: string, title?: string, disabled?: boolean, children?: Children }} props
 */
export function DialogButton({ dialog, ...props }) {
  const [isOpen, setOpen] = useState(false);
  return [
    h("button", { type: "button", ...props, onClick: () => setOpen(true) }),
    isOpen && dialog(() => setOpen(false)),
  ];
}

/** A field's text, without spaces at its ends. @param {FormData} values @param {string} name */
export const textOf = (values, name) => `${values.get(name) ?? ""}`.trim();

/** A field's lines that are not empty. @param {FormData} values @param {string} name */
export const linesOf = (values, name) =>
  textOf(values, name)
    .split("\n")
    .map((it) => it.trim())
    .filter(Boolean);
