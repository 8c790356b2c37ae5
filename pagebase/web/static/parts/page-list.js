// The searchable list of stored pages.
import { api, latestOnly } from "./api.js";
import { bar, empty, fill, h, link, setOptions, spacer, withArrowKeys } from "./dom.js";
import { PAGE_SIZE, pager } from "./pager.js";
import { counted, number, shortUrl } from "./words.js";

const TYPING_PAUSE = 250;

export async function fillCollections(select, chosen) {
  const collections = await api.get("collections");
  const choices = collections.map((it) => [it.name, `${it.name} (${number(it.pages)})`]);
  setOptions(select, [["", "All collections"], ...choices], chosen);
}

export function pageList() {
  let timer, current;
  let offset = 0;
  const latest = latestOnly();
  const collection = h("select", { "aria-label": "Collection", onchange: () => turn(0) });
  const search = h("input", {
    type: "search", class: "grow", placeholder: "Search pages", "aria-label": "Search pages",
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => turn(0), TYPING_PAUSE);
    },
  });
  const list = withArrowKeys(h("nav", { class: "list scroll grow", "aria-label": "Pages" }));
  const count = h("span", { class: "muted", role: "status" });
  const pages = pager((start) => turn(start).then(() => list.scrollTo(0, 0)));

  async function turn(start) {
    const asked = { search: search.value, collection: collection.value, offset: start, limit: PAGE_SIZE };
    const found = await latest(api.get("pages", asked));
    offset = start;
    const entry = ({ version, title, url }) =>
      h("a", { href: link("pages", { version }), title: url, "data-stop": version },
        h("strong", {}, title || url.split("/").findLast(Boolean)),
        h("span", { class: "url" }, h("bdi", {}, shortUrl(url))));
    fill(list, found.count || !search.value ? found.pages.map(entry) : empty("No page matches"));
    fill(count, counted(found.count, "page"));
    pages.show(start, found.count);
    point(current);
    return found.pages;
  }

  function point(version) {
    current = version;
    const isCurrent = (entry) => entry.dataset.stop === `${version}`;
    const entries = [...list.querySelectorAll("a")];
    const stop = entries.find(isCurrent) ?? entries[0];
    for (const entry of entries) {
      entry.ariaCurrent = isCurrent(entry) ? "true" : null;
      entry.tabIndex = entry === stop ? 0 : -1;
    }
  }

  return {
    element: h("div", { class: "column grow" }, bar(search, collection), list, bar(count, spacer(), pages.element)),
    point,
    get collection() {
      return collection.value;
    },
    async showCollection(name) {
      await fillCollections(collection, name);
      search.value = "";
      return turn(0);
    },
    async refresh() {
      await fillCollections(collection);
      return turn(offset);
    },
  };
}
