// Says what to do next, or asks for the name of the value that was clicked.
import { h } from "../../core/preact.js";
import { counted } from "../../core/words.js";
import { Button, Notice } from "../../parts/controls.js";
import { listSize } from "./lists.js";
import { MarkForm } from "./mark-form.js";

/** @typedef {{ lesson: import("./lesson.js").Lesson, page: Api.Page, clicks: ReturnType<typeof import("./clicks.js").useClicks> }} Props */

/** @param {string} label @param {() => void} onClick */
const action = (label, onClick) => h(Button, { class: "link", onClick }, label);

/** @param {Props} props */
export function Prompt(props) {
  const { lesson, page, clicks } = props;
  const { picked, expected } = clicks;
  const single = lesson.marks.filter((it) => it.url === page.url && !it.several);
  const size = picked ? listSize(picked.node) : single.findLast((it) => it.listSize)?.listSize;
  return [
    h(
      "div",
      { class: "prompt" },
      picked
        ? h(MarkForm, {
            key: picked,
            page,
            node: picked.node,
            words: picked.words,
            known: lesson.marks,
            name: expected?.field ?? undefined,
            onMark: (mark) => clicks.mark(mark, picked.node),
            onCancel: () => clicks.expect(null),
          })
        : h("p", {}, advice(props)),
    ),
    Boolean(size) &&
      lesson.shape === "page" &&
      !lesson.found &&
      !expected &&
      h(
        Notice,
        { tone: "warn" },
        `This value seems to be in a list of ${counted(size ?? 0, "item")}, and a page gives only one row. `,
        action("Make a row of each item", () => lesson.setShape("list")),
      ),
  ];
}

/** @param {Props} props */
function advice({ lesson, clicks: { expected, expect, deny } }) {
  if (expected) {
    const { field, wanted } = expected;
    const [name, cancel] = [h("strong", {}, field), action("Cancel", () => expect(null))];
    if (wanted === "item")
      return ["Click the item that ", field ? ["has no ", name] : "is no row", ". ", cancel];
    const none = action(lesson.shape === "list" ? "An item has none" : "This page has none", () =>
      deny(field),
    );
    return [`Click the ${wanted} value of `, name, " on this page. ", wanted === "right" && none, cancel];
  }
  if (lesson.found) {
    return [
      `This page has ${counted(lesson.found.regions.length, "list")}. Choose one, or click values to mark your own. `,
      lesson.marks.length > 0 && action("Back to my marks", () => lesson.chooseList(null)),
    ];
  }
  if (lesson.marks.length)
    return "Click another value to add a field. If a row is wrong, open it and correct the field on its page.";
  return [
    h("strong", {}, "Click a value"),
    " in the page or in the tree, and name it. Drag across words to take only those.",
  ];
}
