// The XQuery editor, which is CodeMirror.
import { h, useEffect, useRef } from "../core/preact.js";
import { complete, useNames } from "./completion.js";

/** @import { Editor } from "codemirror" */
/** @import { Refusal } from "../core/api.js" */

/**
 * `error` shows below the text, and is underlined at its place. `collection` is the one whose
 * element and class names are offered.
 * @param {{ value: string, onChange: (text: string) => void, onRun: () => void, error?: Refusal, collection?: string | null, placeholder?: string, readOnly?: boolean }} props
 */
export function QueryEditor(props) {
  const { value, error, placeholder, readOnly } = props;
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const editor = useRef(/** @type {Editor | null} */ (null));
  const names = useNames(props.collection);
  const latest = useRef({ ...props, names });
  latest.current = { ...props, names };

  useEffect(() => {
    const element = /** @type {HTMLElement} */ (host.current);
    const run = () => latest.current.onRun();
    const offer = () => void complete(made, latest.current.names);
    const made = CodeMirror(element, {
      value,
      placeholder,
      readOnly,
      mode: "xquery",
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      screenReaderLabel: "XQuery",
      // Tab stays the way out, for those without a mouse.
      extraKeys: { "Ctrl-Enter": run, "Cmd-Enter": run, "Ctrl-Space": offer, Tab: false, "Shift-Tab": false },
    });
    made.on(
      "change",
      (_, change) => change.origin === "setValue" || latest.current.onChange(made.getValue()),
    );
    made.on("inputRead", (_, change) => change.text.join("\n").length === 1 && offer());
    editor.current = made;
    const observer = new ResizeObserver(() => made.refresh());
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (editor.current?.getValue() !== value.replace(/\r\n?/g, "\n")) editor.current?.setValue(value);
  }, [value]);

  const { line = 0, column = 1, line_text: lineText, code, page } = error?.details ?? {};
  // The place may lie in a view that this query reads, or in a line that was edited since.
  const isHere = line > 0 && value.split(/\r\n?|\n/)[line - 1] === lineText;
  useEffect(
    () => (isHere && editor.current ? underline(editor.current, line - 1, column - 1) : undefined),
    [error, isHere],
  );

  return h(
    "div",
    { class: "column grow" },
    h("div", { class: "editor", ref: host }),
    error &&
      h(
        "div",
        { class: "notice bad", role: "alert" },
        isHere && h("strong", {}, `Line ${line}, column ${column}: `),
        error.message,
        code && h("span", { class: "muted" }, ` ${code}`),
        page && h("div", {}, `On the page ${page}`),
      ),
  );
}

/** Returns a function that takes the line away. @param {Editor} editor @param {number} line @param {number} characters */
function underline(editor, line, characters) {
  const text = editor.getLine(line);
  const before = [...text].slice(0, characters).join("").length;
  const start = Math.max(0, Math.min(before, text.length - 1));
  const { end } = editor.getTokenAt({ line, ch: start + 1 });
  const mark = editor.markText({ line, ch: start }, { line, ch: end }, { className: "error-place" });
  editor.scrollIntoView({ line, ch: before });
  return () => mark.clear();
}
