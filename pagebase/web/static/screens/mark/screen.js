// Mark: click a value and name it, and see the table that the learned rule gives.
import { api } from "../../core/api.js";
import { h, useContext, useEffect, useRef } from "../../core/preact.js";
import { IsShown, useRequest, useRevision } from "../../core/requests.js";
import { go, redirect } from "../../core/route.js";
import { counted, number, readableUrl } from "../../core/words.js";
import { Bar, Button, Empty, Pending, spacer } from "../../parts/controls.js";
import { recent, storedOf, usePage } from "../../parts/page/nodes.js";
import { PagePanes } from "../../parts/page/panes.js";
import { pageOfRow, ResultTable } from "../../parts/result-table.js";
import { useClicks } from "./clicks.js";
import { useHighlights, useLesson } from "./lesson.js";
import { Prompt } from "./prompt.js";
import { RulePanel } from "./rule-panel.js";

/** @import { Tree } from "../../parts/page/nodes.js" */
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
  const { places, colours, first } = useHighlights(lesson, page, tree);
  const clicks = useClicks(lesson, page, tree, places);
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
        h(Button, { disabled: !tree, onClick: () => lesson.chooseList({ url: page.url }) }, "Find lists"),
      ),
      tree
        ? h(PagePanes, {
            key: tree.version,
            tree,
            colours,
            revealed: first,
            focusRequest: clicks.focusRequest,
            onPick: clicks.pick,
          })
        : h(Pending, { of: {} }),
      h(Preview, { lesson, version: page.version }),
    ),
    h(
      RulePanel,
      {
        lesson,
        onFix: (field) => clicks.expect({ field, wanted: "right" }),
        onNoRow: () => clicks.deny(null),
      },
      h(Prompt, { lesson, page, clicks }),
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
