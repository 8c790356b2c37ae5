// The marked fields or the lists that were found, and their XQuery, which is folded away.
import { useDraft } from "../../core/drafts.js";
import { h } from "../../core/preact.js";
import { link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { colourAt, counted, cut, lastStep, percent } from "../../core/words.js";
import { Bar, Button, Notice, RunButton, Select, spacer } from "../../parts/controls.js";
import { QueryEditor } from "../../parts/editor.js";
import { Checkbox, Dialog, DialogButton } from "../../parts/form.js";
import { SaveViewDialog } from "../../parts/save-view.js";
import { fieldsOf } from "./marks.js";

/** @typedef {{ lesson: import("./lesson.js").Lesson, onFix: (field: string) => void, onNoRow: () => void }} Props */

const SURE = 0.9;

/** @type {[string, string][]} */
const SHAPES = [
  ["page", "A row per page"],
  ["list", "A row per list item"],
];

/** @param {Props & { children?: Children }} props */
export function RulePanel({ lesson, onFix, onNoRow, children }) {
  const [hasQuery, setHasQuery] = useDraft(["xquery"], false, localStorage);
  const { query, found, isBusy } = lesson;

  /** @param {() => void} onClose */
  const askToStartOver = (onClose) =>
    h(
      Dialog,
      { title: "Start over?", action: "Start over", onSubmit: lesson.startOver, onClose },
      h(
        "p",
        {},
        `This drops the rule for ${lesson.collection}, with its marks and your edits. Saved views stay.`,
      ),
    );
  /** @param {() => void} onClose */
  const saveDialog = (onClose) =>
    h(SaveViewDialog, { query, result: lesson.isPreviewed ? lesson.preview : undefined, onClose });

  return h(
    "aside",
    { class: "column panel" },
    h(
      Bar,
      {},
      h("strong", {}, "Fields"),
      spacer(),
      h(Select, { label: "Rows", choices: SHAPES, value: lesson.shape, onChange: lesson.setShape }),
      h(DialogButton, { dialog: askToStartOver, disabled: lesson.isEmpty }, "Start over"),
    ),
    children,
    lesson.confirm &&
      h(
        Dialog,
        {
          title: "Replace your edits?",
          action: "Replace",
          onSubmit: lesson.confirm,
          onClose: lesson.dismiss,
        },
        h("p", {}, "You have edited the XQuery by hand. This change writes a new rule in its place."),
      ),
    h(
      "div",
      { class: "cards scroll grow" },
      found ? h(Regions, { found, onChoose: lesson.chooseRegion }) : h(Fields, { lesson, onFix, onNoRow }),
    ),
    h(
      "button",
      { type: "button", class: "fold", "aria-expanded": hasQuery, onClick: () => setHasQuery(!hasQuery) },
      "XQuery",
      lesson.isEdited && h("span", { class: "badge warn" }, "edited"),
    ),
    h(
      "div",
      { class: "column rule", hidden: !hasQuery && !lesson.queryError },
      h(QueryEditor, {
        value: query,
        onChange: lesson.edit,
        onRun: lesson.run,
        error: lesson.queryError,
        collection: lesson.collection,
        placeholder: "The rule appears here, and you can edit it.",
      }),
    ),
    h(
      Bar,
      {},
      h(
        RunButton,
        { class: "", isBusy, onRun: lesson.run, onCancel: lesson.cancel, disabled: lesson.isEmpty },
        "Preview",
      ),
      spacer(),
      // The rule before the last mark must not be saved as if it were the new one.
      mayEdit() &&
        h(
          DialogButton,
          { class: "primary", dialog: saveDialog, disabled: isBusy || !query.trim() },
          "Save as view",
        ),
    ),
  );
}

/** @param {number} version @param {string} url @param {string} label */
const pageLink = (version, url, label) =>
  h("a", { class: "clip", href: link("mark", { version }), title: url }, label);

/** @param {Props} props */
function Fields({ lesson, onFix, onNoRow }) {
  const { marks, denials, rule, remove } = lesson;
  /** @param {string} label @param {() => void} onClick */
  const remover = (label, onClick) =>
    h(Button, { class: "quiet", "aria-label": label, title: label, onClick }, "×");
  /** @param {string | null} field @param {string} words */
  const denied = (field, words) =>
    denials
      .filter((it) => it.field === field)
      .map((it) =>
        h(
          "div",
          { class: "row example" },
          pageLink(it.version, it.url, `${words} ${it.item ? cut(it.item.text, 100) : lastStep(it.url)}`),
          spacer(),
          remover("Take this back", () => lesson.allow(it)),
        ),
      );
  const [coverage, unlearned] = [
    new Map(Object.entries(rule?.coverage ?? {})),
    new Map(Object.entries(rule?.unlearned ?? {})),
  ];
  const cards = fieldsOf(marks).map((field, index) => {
    const own = marks.filter((it) => it.field === field);
    const share = coverage.get(field);
    return h(
      "div",
      { key: field, class: "field-card", style: { "--colour": colourAt(index) } },
      h(
        "div",
        { class: "row" },
        h("strong", { class: "clip" }, field),
        spacer(),
        h(
          Button,
          { class: "link", "aria-label": `Correct ${field}`, onClick: () => onFix(field) },
          "Correct",
        ),
        remover(`Remove ${field}`, () => remove(own)),
      ),
      rule && share !== undefined && h(Facts, { lesson, rule, field, share }),
      own.map((mark) =>
        h(
          "div",
          { class: "row example" },
          pageLink(mark.version, mark.url, cut(mark.text, 100)),
          spacer(),
          own.length > 1 && remover("Remove this example", () => remove([mark])),
        ),
      ),
      denied(field, "None in"),
      unlearned.has(field) && h("div", { class: "bad-text" }, unlearned.get(field)),
    );
  });
  const suggestions = (rule?.suggestions ?? []).map(({ page, url, reason }) =>
    h(
      "div",
      { class: "row" },
      pageLink(page, url, lastStep(url)),
      h("span", { class: "muted clip", title: reason }, reason),
    ),
  );
  return [
    cards,
    marks.length > 0 &&
      h(
        "div",
        { class: "rule-options" },
        denied(null, "No row:"),
        h(
          "div",
          { class: "row wrap" },
          h(Checkbox, { checked: lesson.typed, onChange: lesson.setTyped }, "Detect numbers and dates"),
          spacer(),
          h(
            Button,
            { class: "link", onClick: onNoRow },
            lesson.shape === "list" ? "An item is no row" : "This page is no row",
          ),
        ),
      ),
    rule && rule.warnings.length > 0 && h(Notice, { tone: "warn", lines: rule.warnings }),
    suggestions.length > 0 && h("div", { class: "suggestions" }, h("h3", {}, "Worth a look"), suggestions),
  ];
}

/** @param {{ lesson: Props["lesson"], rule: Api.Rule, field: string, share: number }} props */
function Facts({ lesson, rule, field, share }) {
  const [confidence, reads] = [rule.confidence[field], rule.reads[field]];
  return h(
    "div",
    { class: "row wrap field-facts" },
    h(Select, {
      label: `Type of ${field}`,
      choices: ["text", "number", "date"].map((it) => [it, it]),
      value: Object.hasOwn(lesson.types, field) ? lesson.types[field] : rule.types[field],
      onChange: (type) => lesson.setType(field, type),
    }),
    h("span", { class: `badge ${share === 1 ? "good" : "warn"}` }, `${percent(share)} filled`),
    h(
      "span",
      {
        class: `badge ${confidence >= SURE ? "good" : "warn"}`,
        title: "The share of its values that is expected to be right",
      },
      `${percent(confidence)} sure`,
    ),
    reads !== "text" && h("span", { class: "badge", title: "What it reads" }, reads),
  );
}

/** @param {{ found: Api.Found, onChoose: (region: number) => void }} props */
const Regions = ({ found, onChoose }) =>
  found.regions.map(({ number, count, sample }) =>
    h(
      Button,
      { class: "region", "aria-pressed": number === found.region, onClick: () => onChoose(number) },
      h("strong", {}, counted(count, "record")),
      h("span", { class: "muted clip" }, sample),
    ),
  );
