// Pages: browse and search, bring pages in, and look at one page and its versions.
import { api, download, latestOnly, mayEdit } from "../parts/api.js";
import { bar, button, empty, fill, h, link, report, setOptions, spacer, tabs } from "../parts/dom.js";
import { loadPanel } from "../parts/loads.js";
import { loadPage, storedOf } from "../parts/nodes.js";
import { pageList } from "../parts/page-list.js";
import { pagePanes } from "../parts/page-panes.js";
import { time } from "../parts/words.js";

export function pagesScreen() {
  let page, wanted;
  const latest = latestOnly();
  const list = pageList();
  const loads = loadPanel(() => list.collection, refresh, showCollection);
  const panes = pagePanes();
  const address = h("strong", { class: "clip" });
  const home = h("span", { class: "badge", title: "Its collection" });
  const versions = h("select", {
    "aria-label": "Version",
    onchange: () => (location.hash = link("pages", { version: versions.value })),
  });
  const mode = tabs(["Page", "Changes"], showMode);
  const changes = h("div", { class: "changes scroll grow", tabindex: 0, hidden: true });
  const mark = h("a", { class: "button primary" }, "Mark values");
  const original = () => download(`pages/${page.version}/original`, {}, `page-${page.version}`);
  const viewer = h("section", { class: "column grow", hidden: true },
    bar(address, home, spacer(), versions, mode, button("Original", original, { title: "Download the page as it came" }), mark),
    panes.element,
    changes);
  const welcome = empty("No pages yet",
    mayEdit() ? "Add a URL, upload saved pages or an archive, or crawl a site." : "An editor can add some.",
    mayEdit() && h("span", { class: "row" }, loads.buttons()));
  welcome.hidden = true;

  async function refresh() {
    const [first] = await list.refresh();
    if (!wanted && first) await open(first.version);
    else if (page) await followLatest();
    welcome.hidden = Boolean(first || page);
  }

  async function showCollection(name) {
    const [first] = await list.showCollection(name);
    if (first) location.hash = link("pages", { version: first.version });
  }

  /** A load may have given the open page a new version. */
  async function followLatest() {
    const shown = page;
    const now = await api.get(`pages/${shown.version}`);
    if (Number(wanted) !== shown.version || now.versions.length === shown.versions.length) return;
    const version = shown.versions[0].version === shown.version ? storedOf(now)[0].version : shown.version;
    if (location.hash.startsWith("#pages?")) history.replaceState(null, "", link("pages", { version }));
    await open(version);
  }

  async function open(version) {
    wanted = version;
    page = await latest(loadPage(version));
    [viewer.hidden, welcome.hidden] = [false, true];
    address.title = address.textContent = page.url;
    const stored = storedOf(page);
    const isRemoved = page.versions[0].kind === "removed";
    fill(home, page.collection, isRemoved && ", removed");
    mark.hidden = isRemoved;
    const label = (it, i) => `${time(it.fetched)} (${stored.length - i} of ${stored.length})`;
    setOptions(versions, stored.map((it, i) => [it.version, label(it, i)]), version);
    mark.href = link("mark", { version: stored[0].version });
    list.point(stored[0].version);
    await panes.show(page);
    await showMode();
  }

  async function showMode() {
    panes.element.hidden = mode.chosen !== "Page";
    changes.hidden = !panes.element.hidden;
    if (changes.hidden) return;
    if (storedOf(page).at(-1).version === page.version) {
      fill(changes, empty("This is the first version", "Add or crawl the page again, and what has changed shows here."));
      return;
    }
    const lines = await latest(api.get(`pages/${page.version}/changes`));
    const tags = { added: "ins", removed: "del" };
    fill(changes, lines.length
      ? lines.map(({ change, text }) => h(tags[change] ?? "div", { class: change }, text))
      : empty("The text is the same", "Only the markup differs from the version before."));
  }

  return {
    element: h("div", { class: "screen" },
      h("aside", { class: "column side" }, mayEdit() && bar(loads.buttons()), loads.element, list.element),
      viewer,
      welcome),
    async show({ version }) {
      if (version && Number(version) !== page?.version) await open(version).catch(report);
      if (!list.element.contains(document.activeElement)) await Promise.all([refresh(), loads.poll()]);
    },
  };
}
