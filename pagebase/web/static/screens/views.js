// Views: the rule library.
import { api, latestOnly, mayEdit } from "../parts/api.js";
import { bar, button, empty, fill, h, link, spacer, withArrowKeys } from "../parts/dom.js";
import { statusBadge } from "../parts/run-history.js";
import { saveArticlesDialog, viewPath } from "../parts/save-view.js";
import { viewPanel } from "../parts/view-panel.js";
import { counted, time } from "../parts/words.js";

export function viewsScreen() {
  let current, panel;
  const latest = latestOnly();
  const list = withArrowKeys(h("nav", { class: "list scroll grow", "aria-label": "Views" }));
  const count = h("strong");
  const place = h("div", { class: "column grow" });
  const articles = button("Save articles", saveArticlesDialog, { title: "A view of each page's title, date, author and body" });

  async function refresh() {
    const views = await api.get("views");
    if (!views.some((it) => it.name === current)) current = views[0]?.name;
    const hadFocus = list.contains(document.activeElement);
    const entry = ({ name, status, rows, last_run: last, description }) =>
      h("a", { href: link("views", { name }), "aria-current": name === current && "true", "data-stop": true },
        h("span", { class: "row" }, h("strong", { class: "clip" }, name), spacer(), statusBadge(status)),
        h("small", {}, last ? `${counted(rows, "row")}, ${time(last)}` : description));
    fill(list, views.map(entry));
    fill(count, counted(views.length, "view"));
    if (hadFocus) list.querySelector("[aria-current]")?.focus();
    return views;
  }

  return {
    element: h("div", { class: "screen" },
      h("aside", { class: "column side narrow" }, bar(count, spacer(), mayEdit() && articles), list),
      place),
    async show({ name = current }) {
      current = name;
      const listed = (await latest(refresh())).find((it) => it.name === current);
      if (!listed) {
        fill(place, empty("No views yet",
          "A view is a saved rule. Each run of it is checked against the one before, and its records can be corrected.",
          [h("a", { href: "#mark" }, "Mark values on a page"), " or ", h("a", { href: "#query" }, "write a query"), ", and save it."]));
        return;
      }
      const view = await latest(api.get(viewPath(current)));
      // The same revision keeps its panel, and with it any query that is half written.
      if (panel?.view.name !== view.name || panel.view.saved !== view.saved) {
        panel = viewPanel(view, listed.parameters, refresh);
        fill(place, panel.element);
      }
      await panel.load();
    },
  };
}
