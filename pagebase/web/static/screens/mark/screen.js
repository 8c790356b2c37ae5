// Mark: click a value and name it, and see the table that the learned rule gives.
import { api } from "../../core/api.js";
import { h, useContext, useEffect, useRef, useState } from "../../core/preact.js";
import { IsShown, useRequest, useRevision } from "../../core/requests.js";
import { go, redirect } from "../../core/route.js";
import { counted, number, readableUrl } from "../../core/words.js";
import { Bar, Button, Empty, Pending, spacer } from "../../parts/controls.js";
import { recent, storedOf, usePage } from "../../parts/page/nodes.js";
import { PagePanes } from "../../parts/page/panes.js";
import { pageOfRow, ResultTable } from "../../parts/result-table.js";
import { useHighlights, useLesson } from "./lesson.js";
import { MarkForm } from "./mark-form.js";
import { RulePanel } from "./rule-panel.js";

/** @import { PageNode, Tree } from "../../parts/page/nodes.js" */
/** @import { Lesson } from "./lesson.js" */

/** @param {ScreenProps} props */
export function MarkScreen({ parameters }) {
  const isShown = useContext(IsShown);
  const named = Number(parameters.version) || recent.version;
  const first = useRequest(
    !named && ((signal) => api.get("pages", { parameters: { limit: 1 }, signal })),
    [],
    useRevision("pages"),
  );
  const version = named ?? first.data?.pages[0]?.version;
  const { page, tree, error } = usePage(version);

  // Rules are learned from current pages. The address names the page, so that a reload comes back to it.
  const latest = page && storedOf(page)[0].version;
  useEffect(() => {
    if (!latest || !isShown) return;
    recent.version = latest;
    if (`${latest}` !== parameters.version) redirect("mark", { version: latest });
  }, [latest, isShown, parameters]);

  // The marks and their table stay while the next page loads.
  const last = useRef(page);
  last.current = page ?? last.current;
  if (!version && first.data) {
    return h(
      Empty,
      { title: "No pages to mark" },
      h("a", { href: "#pages" }, "Add some pages"),
      " first. Then click a value in one, and get a table of all.",
    );
  }
  if (error || !last.current) return h(Pending, { of: { error: error ?? first.error } });
  return h(Workspace, { key: last.current.collection, page: last.current, tree });
}

/** @param {{ page: Api.Page, tree?: Tree }} props */
function Workspace({ page, tree }) {
  const lesson = useLesson(page.collection);
  const { colours, first } = useHighlights(lesson, page, tree);
  const [picked, setPicked] = useState(
    /** @type {{ tree?: Tree, node: PageNode, words?: string } | null} */ (null),
  );
  const [fixing, setFixing] = useState(/** @type {{ field: string, which: string } | null} */ (null));
  const [focusRequest, setFocusRequest] = useState(0);

  /** Waits for the next click, which is for this field if one is given. @param {typeof fixing} next */
  function expect(next) {
    setPicked(null);
    setFixing(next);
    setFocusRequest(focusRequest + 1);
  }

  /** @param {import("./marks.js").Mark} mark */
  function onMark(mark) {
    lesson.add(mark);
    // One value does not show what the field's values have in common.
    const isAlone = mark.several && !lesson.marks.some((it) => it.field === mark.field && it.several);
    expect(isAlone ? { field: mark.field, which: "next" } : null);
  }

  function prompt() {
    if (picked && picked.tree === tree) {
      const { node, words } = picked;
      return h(MarkForm, {
        key: picked,
        page,
        node,
        words,
        known: lesson.marks,
        name: fixing?.field,
        onMark,
        onCancel: () => expect(null),
      });
    }
    if (fixing) {
      return h(
        "p",
        {},
        `Click the ${fixing.which} value of `,
        h("strong", {}, fixing.field),
        " on this page. ",
        h(Button, { class: "link", onClick: () => expect(null) }, "Cancel"),
      );
    }
    if (lesson.found) {
      return h(
        "p",
        {},
        `This page has ${counted(lesson.found.regions.length, "list")}. Choose one, or click values to mark your own. `,
        lesson.marks.length > 0 &&
          h(Button, { class: "link", onClick: () => lesson.chooseList(null) }, "Back to my marks"),
      );
    }
    if (lesson.marks.length)
      return h(
        "p",
        {},
        "Click another value to add a field. If a row is wrong, open it and correct the field on its page.",
      );
    return h(
      "p",
      {},
      h("strong", {}, "Click a value"),
      " in the page or in the tree, and name it. Drag across words to take only those.",
    );
  }

  const address = readableUrl(page.url);
  return [
    h(
      "div",
      { class: "column grow viewer" },
      h(
        Bar,
        {},
        h("strong", { class: "clip address", title: address }, address),
        spacer(),
        h("a", { class: "button", href: "#pages" }, "Other page"),
        h(Button, { onClick: () => lesson.chooseList({ url: page.url }) }, "Find lists"),
      ),
      tree
        ? h(PagePanes, {
            key: tree.version,
            tree,
            colours,
            revealed: first,
            focusRequest,
            onPick: (node, words) => setPicked({ tree, node, words }),
          })
        : h(Pending, { of: {} }),
      h(Preview, { lesson, version: page.version }),
    ),
    h(
      RulePanel,
      { lesson, onFix: (field) => expect({ field, which: "right" }) },
      h("div", { class: "prompt" }, prompt()),
    ),
  ];
}

/** @param {{ lesson: Lesson, version: number }} props */
function Preview({ lesson: { preview, rule, isBusy, failure, isEdited }, version }) {
  if (!preview) {
    return (
      (failure || isBusy) &&
      h(
        "div",
        { class: "preview short column" },
        failure
          ? h(Empty, { title: "No rule was learned" }, failure)
          : h(Pending, { of: {}, waiting: "Working…" }),
      )
    );
  }
  return h(
    "div",
    { class: "preview column" },
    h(
      ResultTable,
      {
        result: preview,
        isStale: isBusy,
        action: "Open",
        clicksRows: true,
        isCurrent: (row) => row.page === version,
        onRow: async (...row) => go("mark", { version: await pageOfRow(...row) }),
      },
      rule &&
        !isEdited &&
        h("span", { class: "muted" }, `from ${number(rule.matched)} of ${counted(rule.pages, "page")}`),
    ),
  );
}
