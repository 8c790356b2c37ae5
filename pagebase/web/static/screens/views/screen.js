// Views: the rule library.
import { api, viewPath } from "../../core/api.js";
import { h, useRef } from "../../core/preact.js";
import { useRequest, useRevision } from "../../core/requests.js";
import { link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { counted, time } from "../../core/words.js";
import { Bar, Empty, moveWithArrows, Pending, spacer } from "../../parts/controls.js";
import { DialogButton } from "../../parts/form.js";
import { SaveViewDialog } from "../../parts/save-view.js";
import { useUnsavedQuery } from "./definition.js";
import { statusBadge } from "./history.js";
import { MatchDialog } from "./match.js";
import { ViewPanel } from "./panel.js";

/** @param {() => void} onClose */
const articlesDialog = (onClose) =>
  h(SaveViewDialog, {
    query: "pb:articles()",
    name: "articles",
    result: { holds_records: true, columns: ["url"] },
    onClose,
  });

/** @param {ScreenProps} props */
export function ViewsScreen({ parameters }) {
  const listing = useRequest((signal) => api.get("views", { signal }), [], useRevision("views"));
  /** @type {Api.Summary[]} */
  const views = listing.data ?? [];
  const last = useRef("");
  const name = parameters.name ?? (views.find((it) => it.name === last.current) ?? views[0])?.name;
  last.current = name;
  const summary = views.find((it) => it.name === name);

  function main() {
    const readers = views.filter((it) => it.reads.includes(name)).map((it) => it.name);
    if (summary) return h(LoadedView, { key: name, summary, readers });
    if (!listing.data || listing.isLoading) return h(Pending, { of: listing });
    if (name) return h(MissingView, { key: name, name });
    return h(
      Empty,
      { title: "No views yet" },
      h(
        "p",
        {},
        "A view is a saved rule. Each run of it is checked against the one before, and its records can be corrected.",
      ),
      h(
        "p",
        {},
        h("a", { href: "#mark" }, "Mark values on a page"),
        " or ",
        h("a", { href: "#query" }, "write a query"),
        ", and save it.",
      ),
    );
  }
  const entries = views.map((it) =>
    h(
      "a",
      {
        key: it.name,
        href: link("views", { name: it.name }),
        "aria-current": it === summary || undefined,
        "data-stop": true,
      },
      h(
        "span",
        { class: "row" },
        h("strong", { class: "clip" }, it.name),
        spacer(),
        statusBadge(it.is_current === false && it.status !== "broken" ? "outdated" : it.status),
      ),
      h("small", {}, it.last_run ? `${counted(it.rows ?? 0, "row")}, ${time(it.last_run)}` : it.description),
    ),
  );
  return [
    h(
      "aside",
      { class: "column side narrow" },
      h(Bar, {}, h("strong", {}, listing.data && counted(views.length, "view"))),
      h("nav", { class: "list scroll grow", "aria-label": "Views", onKeyDown: moveWithArrows }, entries),
      mayEdit() &&
        h(
          Bar,
          {},
          h(
            DialogButton,
            { dialog: articlesDialog, title: "A view of each page's title, date, author and body" },
            "Save articles",
          ),
          h(
            DialogButton,
            {
              dialog: (onClose) => h(MatchDialog, { views, onClose }),
              title: "Find the rows that are one thing",
              disabled: !views.length,
            },
            "Match views",
          ),
        ),
    ),
    main(),
  ];
}

/** @param {{ summary: Api.Summary, readers: string[] }} props */
function LoadedView({ summary: { name, parameters }, readers }) {
  const loaded = useRequest(
    (signal) => Promise.all(["", "/runs"].map((part) => api.get(viewPath(name) + part, { signal }))),
    [name],
    useRevision("views"),
  );
  if (!loaded.data) return h(Pending, { of: loaded });
  const [view, runs] = loaded.data;
  return h(ViewPanel, { view, runs, parameters, readers, isStale: loaded.isLoading });
}

/** A query that was being edited is not lost with its view. @param {{ name: string }} props */
function MissingView({ name }) {
  const [unsaved, setUnsaved] = useUnsavedQuery(name);
  /** @param {() => void} onClose */
  const dialog = (onClose) =>
    h(SaveViewDialog, { query: unsaved?.text ?? "", name, onClose, onSaved: () => setUnsaved(null) });
  return h(
    Empty,
    { title: `There is no view named ${name}` },
    h("p", {}, "It may have been removed."),
    unsaved && [
      h("pre", { class: "rescued" }, unsaved.text),
      h(DialogButton, { dialog }, "Save your text as a view"),
    ],
  );
}
