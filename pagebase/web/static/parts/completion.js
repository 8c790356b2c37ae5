// Offers the names of functions, and of the stored pages' elements, attributes and classes.
import { api } from "../core/api.js";
import { useMemo } from "../core/preact.js";
import { useRevision } from "../core/requests.js";
import { STANDARD_FUNCTIONS } from "./standard-functions.js";

/** @import { Editor, Hint } from "codemirror" */
/** @import {} from "codemirror/addon/hint/show-hint" */
/** @import {} from "codemirror/addon/edit/matchbrackets" */
/** @import {} from "codemirror/addon/display/placeholder" */

const MOST_OFFERED = 50;
const IN_CLASS_TEST = /(?:@class\s*(?:!?=|,)\s*|has-class\((?:[^()'"]*,)?\s*)["'](?:[^"']*\s)?$/;
const IN_SELECTOR = /css\([^"']*["'][^"']*$/;

/** A function that gives the names. They are fetched when it is first called. @param {string | null} [collection] */
export function useNames(collection) {
  const revision = useRevision("pages");
  return useMemo(() => {
    /** @type {Promise<Api.Names | undefined> | undefined} */
    let names;
    return () => {
      names ??= api.get("names", { parameters: { collection } }).catch(() => {
        names = undefined;
      });
      return names;
    };
  }, [collection, revision]);
}

/** @param {Editor} editor @param {() => Promise<Api.Names | undefined>} getNames */
export async function complete(editor, getNames) {
  const names = await getNames();
  if (!names || !editor.hasFocus() || editor.state.completionActive) return;
  editor.showHint({ hint: () => hintsAt(editor, names), completeSingle: false });
}

/** @param {Editor} editor @param {Api.Names} names */
function hintsAt(editor, names) {
  const to = editor.getCursor();
  const line = editor.getLine(to.line).slice(Math.max(0, to.ch - 500), to.ch);
  const word = line.match(/(?:[\p{L}_][\p{L}\p{N}_-]*(?::(?!:)[\p{L}\p{N}_-]*)?)?$/u)?.[0] ?? "";
  const offered = choices(
    line.slice(0, line.length - word.length),
    word,
    editor.getTokenTypeAt(to) ?? "",
    names,
  );
  // Enter after a whole name or a keyword is meant to start a new line.
  const isWhole =
    offered.some((it) => it.text === word) ||
    /^(in|if|or|of|as|at|by|to|eq|ne|le|lt|ge|gt|is|for|let|and|map|then|else|where|order|group|return)$/.test(
      word,
    );
  const list = isWhole
    ? []
    : offered.filter((it) => it.text.startsWith(word) || it.text.includes(`:${word}`));
  return {
    list: list.slice(0, MOST_OFFERED),
    from: { line: to.line, ch: to.ch - word.length },
    // Enter may come before the list has caught up with the last letters.
    get to() {
      return editor.getCursor();
    },
  };
}

/**
 * What may stand after this text.
 * @param {string} before @param {string} word @param {string} token @param {Api.Names} names @returns {Hint[]}
 */
function choices(before, word, token, { functions, elements, attributes, classes }) {
  /** @param {string[]} texts */
  const plain = (texts) => texts.map((text) => ({ text }));
  if (IN_CLASS_TEST.test(before)) return plain(classes);
  if (IN_SELECTOR.test(before)) return plain(before.endsWith(".") ? classes : word ? elements : []);
  if (/string|comment/.test(token) || /[$<?]$|<\/$/.test(before)) return [];
  if (before.endsWith("@")) return plain(attributes);
  const calls = [
    ...functions,
    ...STANDARD_FUNCTIONS.filter((name) => !functions.some((it) => it.startsWith(`${name}(`))),
  ].map((signature) => ({
    text: `${signature.split("(")[0]}(`,
    displayText: signature,
  }));
  if (/(\/|::)$/.test(before)) return word ? [...plain(elements), ...calls] : plain(elements);
  return word.length > 1 ? [...calls, ...plain(elements)] : [];
}
