// One stored page: as it looks, or what changed since the version before.
import { api, download } from "../../core/api.js";
import { h, useContext, useEffect, useRef, useState } from "../../core/preact.js";
import { IsShown, useRequest } from "../../core/requests.js";
import { go, link, redirect, route } from "../../core/route.js";
import { readableUrl, time } from "../../core/words.js";
import { Bar, Button, Empty, Pending, Select, spacer, Tabs } from "../../parts/controls.js";
import { recent, storedOf, usePage } from "../../parts/page/nodes.js";
import { PagePanes } from "../../parts/page/panes.js";

/** @param {{ version: number }} props */
export function PageViewer({ version }) {
  const { page, tree, error } = usePage(version);
  const [mode, setMode] = useState("Page");
  const { parameters } = route.value;
  const isShown = useContext(IsShown);
  useEffect(() => void (isShown && parameters.show === "changes" && setMode("Changes")), [parameters]);

  // If the latest version is open and a load brings a newer one, that is shown.
  const latest = page && storedOf(page)[0].version;
  const wasLatest = useRef(0);
  useEffect(() => {
    if (!latest) return;
    if (isShown && wasLatest.current === version && latest !== version)
      redirect("pages", { version: latest });
    wasLatest.current = latest;
    recent.version = latest;
  }, [latest, version]);

  // On a phone the page stands below the list from which it was chosen.
  const section = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(
    () => void (parameters.version && section.current?.scrollIntoView({ block: "nearest" })),
    [page?.version],
  );

  if (!page) return h(Pending, { of: { error } });
  const stored = storedOf(page);
  const isRemoved = page.versions[0].kind === "removed";
  const address = readableUrl(page.url);
  return h(
    "section",
    { ref: section, class: "column grow viewer" },
    h(
      Bar,
      {},
      h("strong", { class: "clip address", title: address }, address),
      h("span", { class: "badge", title: "Its collection" }, page.collection, isRemoved && ", removed"),
      spacer(),
      h(Select, {
        label: "Version",
        value: version,
        onChange: (version) => go("pages", { version }),
        choices: stored.map((it, i) => [
          it.version,
          `${time(it.fetched)} (${stored.length - i} of ${stored.length})`,
        ]),
      }),
      h(Tabs, { labels: ["Page", "Changes"], value: mode, onChange: setMode }),
      h(
        Button,
        {
          title: "Download the page as it came",
          onClick: () => download(`pages/${version}/original`, `page-${version}`),
        },
        "Original",
      ),
      !isRemoved &&
        h(
          "a",
          { class: "button primary", href: link("mark", { version: stored[0].version }) },
          "Mark values",
        ),
    ),
    mode === "Changes"
      ? h(Changes, { version, isFirst: stored.at(-1)?.version === version })
      : tree
        ? h(PagePanes, { key: version, tree })
        : h(Pending, { of: { error } }),
  );
}

/** @param {{ version: number, isFirst: boolean }} props */
function Changes({ version, isFirst }) {
  const changes = useRequest(!isFirst && ((signal) => api.get(`pages/${version}/changes`, { signal })), [
    version,
  ]);
  /** @type {Api.Change[] | undefined} */
  const lines = changes.data;
  if (isFirst)
    return h(
      Empty,
      { title: "This is the first version" },
      "Add or crawl the page again, and what has changed shows here.",
    );
  if (!lines) return h(Pending, { of: changes });
  if (!lines.length)
    return h(
      Empty,
      { title: "The page is the same" },
      "Only spaces, comments or the spelling of its markup differ from the version before.",
    );
  const tags = /** @type {const} */ ({
    added: "ins",
    removed: "del",
    heading: "h3",
    same: "div",
    gap: "div",
  });
  return h(
    "div",
    { class: "changes scroll grow", tabIndex: 0 },
    lines.map(({ change, text }) => h(/** @type {"div"} */ (tags[change]), { class: change }, text)),
  );
}
