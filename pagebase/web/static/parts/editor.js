// The XQuery editor, which is CodeMirror.
import { fill, h } from "./dom.js";

export function queryEditor({ onrun, onedit = () => {}, placeholder = "", readOnly = false }) {
  const host = h("div", { class: "editor" });
  const problem = h("div", { class: "notice bad", role: "alert", hidden: true });
  const editor = CodeMirror(host, {
    mode: "xquery",
    lineNumbers: true,
    lineWrapping: true,
    matchBrackets: true,
    readOnly,
    placeholder,
    screenReaderLabel: "XQuery",
    // Tab stays the way out, for those without a mouse.
    extraKeys: { "Ctrl-Enter": () => onrun?.(), "Cmd-Enter": () => onrun?.(), Tab: false, "Shift-Tab": false },
  });
  let underline;

  function clearError() {
    underline?.clear();
    problem.hidden = true;
  }

  function showError({ message, code, line, column, line_text: lineText, page }) {
    clearError();
    // The place may lie in a view that this query reads.
    const isHere = line && editor.getLine(line - 1) === lineText;
    fill(problem,
      isHere && h("strong", {}, `Line ${line}, column ${column}: `),
      message,
      code && h("span", { class: "muted" }, ` ${code}`),
      page && h("div", {}, `On the page ${page}`));
    problem.hidden = false;
    if (!isHere) return;
    const before = [...lineText].slice(0, column - 1).join("").length;
    const start = Math.max(0, Math.min(before, lineText.length - 1));
    const { end } = editor.getTokenAt({ line: line - 1, ch: start + 1 });
    const at = (ch) => ({ line: line - 1, ch });
    underline = editor.markText(at(start), at(end), { className: "error-place" });
    editor.setCursor(at(before));
  }

  editor.on("change", (_, change) => {
    underline?.clear();
    if (change.origin !== "setValue") onedit();
  });
  new ResizeObserver(() => editor.refresh()).observe(host);

  return {
    element: h("div", { class: "column grow" }, host, problem),
    get text() {
      return editor.getValue();
    },
    set text(text) {
      clearError();
      editor.setValue(text);
    },
    showError,
    clearError,
  };
}
