// Pages: browse and search, bring pages in, and look at one page and its versions.
import { api } from "../../core/api.js";
import { h, useEffect, useRef, useState } from "../../core/preact.js";
import { useRequest, useRevision, useSettled } from "../../core/requests.js";
import { go, link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { counted, lastStep, readableUrl, shortUrl } from "../../core/words.js";
import { Bar, Button, Empty, moveWithArrows, Pending, SearchBox, spacer } from "../../parts/controls.js";
import { PAGE_SIZE, Pager } from "../../parts/pager.js";
import { CollectionSelect } from "../../parts/run-inputs.js";
import { KindList, KindTable } from "./kinds.js";
import { LoadCards, useLoads } from "./load-cards.js";
import { LoadButtons } from "./load-forms.js";
import { PageViewer } from "./viewer.js";

/** @param {ScreenProps} props */
export function PagesScreen({ parameters }) {
  const [typed, setTyped] = useState("");
  const [collection, setCollection] = useState(/** @type {string | null} */ (null));
  const [place, setPlace] = useState({ filter: "", offset: 0 });
  const [hasKinds, setHasKinds] = useState(false);
  const search = useSettled(typed.trim());
  const filter = JSON.stringify([search, collection]);
  const offset = place.filter === filter ? place.offset : 0;
  const listing = useRequest(
    (signal) => api.get("pages", { parameters: { search, collection, offset, limit: PAGE_SIZE }, signal }),
    [filter, offset],
    useRevision("pages"),
  );
  /** @type {Api.Listing | undefined} */
  const found = listing.last;
  const loads = useLoads(listing.isLoading);

  // With no page in the address, the one that was open stays, or else the first is shown.
  const opened = useRef(/** @type {number | undefined} */ (undefined));
  opened.current = Number(parameters.version) || opened.current || found?.pages[0]?.version;
  const version = opened.current;

  /** @param {string} name */
  async function showCollection(name) {
    setTyped("");
    setCollection(name);
    const [first] = (await api.get("pages", { parameters: { collection: name, limit: 1 } })).pages;
    if (first) go("pages", { version: first.version });
  }

  const buttons = mayEdit() && h(LoadButtons, { collection, onStart: loads.reload });
  function main() {
    if (parameters.kind) {
      const isExtract = parameters.show === "extract";
      return h(KindTable, {
        collection: parameters.collection || null,
        place: Number(parameters.kind),
        isExtract,
      });
    }
    if (version) return h(PageViewer, { version });
    if (!found) return h(Pending, { of: listing });
    return h(
      Empty,
      { title: "No pages yet" },
      mayEdit() ? "Add a URL, upload saved pages or an archive, or crawl a site." : "An editor can add some.",
    );
  }
  return [
    h(
      "aside",
      { class: "column side" },
      buttons && h(Bar, {}, buttons),
      h(LoadCards, { loads: loads.all, onChange: loads.reload, onShow: showCollection }),
      h(
        Bar,
        {},
        h(SearchBox, { label: "Search pages", value: typed, onChange: setTyped }),
        h(CollectionSelect, { value: collection, onChange: setCollection }),
      ),
      hasKinds && h("div", { class: "loads" }, h("div", { class: "load" }, h(KindList, { collection }))),
      search &&
        !listing.data &&
        !listing.error &&
        h("p", { class: "bar muted waiting", role: "status" }, "Searching…"),
      found
        ? h(PageList, { found, current: version, isSearch: Boolean(search), place: `${filter}${offset}` })
        : h(Pending, { of: listing }),
      h(
        Bar,
        {},
        h("span", { class: "muted", role: "status" }, found && counted(found.count, "page")),
        h(
          Button,
          { class: "link", "aria-expanded": hasKinds, onClick: () => setHasKinds(!hasKinds) },
          "Kinds",
        ),
        spacer(),
        h(Pager, { offset, count: found?.count ?? 0, onTurn: (offset) => setPlace({ filter, offset }) }),
      ),
    ),
    main(),
  ];
}

/** @param {{ found: Api.Listing, current?: number, isSearch: boolean, place: string }} props */
function PageList({ found, current, isSearch, place }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => list.current?.scrollTo(0, 0), [place]);
  const stop = found.pages.find((it) => it.version === current) ?? found.pages[0];
  const entries = found.pages.map(({ version, title, url, snippet }) =>
    h(
      "a",
      {
        key: version,
        href: link("pages", { version }),
        title: readableUrl(url),
        "data-stop": true,
        "aria-current": version === current || undefined,
        tabIndex: version === stop.version ? 0 : -1,
      },
      h("strong", {}, title || lastStep(url)),
      h("span", { class: "url" }, h("bdi", {}, shortUrl(url))),
      snippet && h("small", { class: "snippet" }, snippet),
    ),
  );
  return h(
    "nav",
    { ref: list, class: "list scroll grow", "aria-label": "Pages", onKeyDown: moveWithArrows },
    isSearch && !found.count ? h(Empty, { title: "No page matches" }) : entries,
  );
}
