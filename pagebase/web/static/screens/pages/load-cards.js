// Watching loads go, and what each says at its end.
import { api } from "../../core/api.js";
import { useDraft } from "../../core/drafts.js";
import { h, useEffect, useRef } from "../../core/preact.js";
import { announce, useRequest, useRevision } from "../../core/requests.js";
import { link } from "../../core/route.js";
import { mayEdit } from "../../core/session.js";
import { counted, number, readableUrl, shortUrl } from "../../core/words.js";
import { Button, spacer } from "../../parts/controls.js";
import { POLL_PAUSE } from "../../parts/page/fetch-assets.js";
import { KindList } from "./kinds.js";

/**
 * The server's loads, which are asked for again while one runs. Their progress is announced, but
 * not while `isListing`: a list that is slower than the load would never arrive.
 * @param {boolean} isListing
 */
export function useLoads(isListing) {
  const { data, isLoading, reload } = useRequest(
    (signal) => api.get("loads", { signal }),
    [],
    useRevision("pages"),
  );
  /** @type {Api.Load[]} */
  const all = data ?? [];
  // A failed answer says nothing, so it is asked for again too.
  const isWatching = !data || all.some((it) => it.state === "running");
  useEffect(() => {
    if (isLoading || !isWatching) return;
    const timer = setTimeout(reload, POLL_PAUSE);
    return () => clearTimeout(timer);
  }, [isLoading, isWatching]);

  const progress = data && JSON.stringify(all.map((it) => [it.id, it.state, it.done]));
  const announced = useRef(progress);
  useEffect(() => {
    announced.current ??= progress;
    if (!progress || isListing || progress === announced.current) return;
    announced.current = progress;
    announce("pages");
  }, [progress, isListing]);

  const ended = data && JSON.stringify(all.filter((it) => it.state !== "running").map((it) => it.id));
  const known = useRef(ended);
  useEffect(() => {
    if (ended && known.current && ended !== known.current) announce("loads");
    known.current = ended ?? known.current;
  }, [ended]);
  return { all, reload };
}

/** A report stays until it is dismissed. @param {{ loads: Api.Load[], onChange: () => void, onShow: (collection: string) => unknown }} props */
export function LoadCards({ loads, onChange, onShow }) {
  const [dismissed, setDismissed] = useDraft(["dismissed loads"], /** @type {string[]} */ ([]), localStorage);
  const shown = loads.filter((it) => !dismissed.includes(it.started));
  const latest = shown.find((it) => it.kind !== "assets");
  /** @param {Api.Load} load */
  const card = (load) =>
    h(LoadCard, {
      key: load.started,
      load,
      hasKinds: load === latest,
      onShow,
      onStop: () => api.delete(`loads/${load.id}`).finally(onChange),
      onResume: () => api.post(`loads/${load.id}/resume`, {}).finally(onChange),
      onDismiss: () => setDismissed([...dismissed.slice(-100), load.started]),
    });
  return h("div", { class: "loads", role: "status" }, shown.map(card));
}

/** @param {{ load: Api.Load, hasKinds: boolean, onStop: () => unknown, onResume: () => unknown, onDismiss: () => void, onShow: (collection: string) => unknown }} props */
function LoadCard({ load, hasKinds, onStop, onResume, onDismiss, onShow }) {
  const { kind, source, collection, state, done, total, error } = load;
  const isRunning = state === "running";
  const report = isRunning ? null : load.report;
  // One button in both roles, so that it keeps the focus when the load ends.
  const control = isRunning
    ? { onClick: onStop, children: "Stop" }
    : { onClick: onDismiss, children: "×", class: "quiet", "aria-label": "Dismiss" };
  return h(
    "div",
    { class: "load" },
    h(
      "div",
      { class: "row" },
      h("strong", { class: "clip", title: readableUrl(source) }, `${kind} ${shortUrl(source)}`),
      spacer(),
      state === "stopped" && h("span", { class: "badge warn" }, "stopped"),
      (mayEdit() || !isRunning) && h(Button, control),
    ),
    isRunning && h("progress", total && done ? { key: "known", value: done, max: total } : {}),
    isRunning &&
      h(
        "div",
        { class: "muted" },
        kind === "assets"
          ? "Fetching style sheets, pictures and fonts"
          : total
            ? `${number(done)} of ${counted(total, "URL")} tried`
            : `${counted(done, "page")} read`,
      ),
    report &&
      h(
        "div",
        {},
        kind === "assets" ? "" : `${tally(report)} `,
        assetTally(report, kind),
        " ",
        report.added + report.changed + report.older > 0 &&
          h(Button, { class: "link", onClick: () => onShow(collection) }, `Show ${collection}`),
      ),
    report && h(Details, { report }),
    state === "stopped" && !report && h("div", {}, "What it had stored by then stays."),
    state === "stopped" && kind === "crawl" && mayEdit() && h(Button, { onClick: onResume }, "Resume"),
    error && h("div", { class: "bad-text" }, error),
    hasKinds && report && report.added + report.changed + report.unchanged > 0 && h(KindList, { collection }),
  );
}

/** @param {Record<string, number>} counts @param {Record<string, number>} skipped */
const listed = (counts, skipped) =>
  [
    ...Object.entries(counts),
    ...Object.entries(skipped).map(([reason, it]) => /** @type {const} */ ([`skipped (${reason})`, it])),
  ]
    .filter(([, count]) => count)
    .map(([what, count]) => `${number(count)} ${what}`)
    .join(", ");

/** @param {Api.Report} report */
function tally(report) {
  const { added, changed, unchanged, removed, failed } = report;
  const counts = {
    added,
    changed,
    unchanged,
    "kept as history (a later version is current)": report.older,
    "walked but not kept": report.link_pages,
    removed,
    "not found": report.broken,
    failed,
  };
  return `${report.resumed ? "Resumed: " : ""}${listed(counts, report.skipped) || "No page is stored"}.`;
}

/** Where there are pages too, their tally has all the failures. @param {Api.Report} report @param {string} kind */
function assetTally({ assets: { added, changed, unchanged, broken, skipped }, failed }, kind) {
  const counts = { added, changed, unchanged, "not found": broken, failed: kind === "assets" ? failed : 0 };
  const text = listed(counts, skipped) || (kind === "assets" && "none");
  return text && `Assets: ${text}.`;
}

/** @param {{ report: Api.Report }} props */
function Details({ report }) {
  /** @param {string} title @param {number} count @param {Children[]} lines */
  const list = (title, count, lines, look = "") =>
    lines.length > 0 &&
    h(
      "details",
      { class: look, open: lines.length <= 3 },
      h("summary", {}, title),
      lines.map((line) => h("div", {}, line)),
      count > lines.length && h("div", {}, `and ${number(count - lines.length)} more`),
    );
  const changed = report.changed_pages.map(({ url, version }) =>
    h("a", { href: link("pages", { version, show: "changes" }) }, shortUrl(url)),
  );
  const guesses = Object.entries(report.guessed_encodings).map(
    ([name, encoding]) => `${name}: read as ${encoding}`,
  );
  return [
    report.note && h("div", { class: "muted note" }, report.note),
    report.warnings.map((it) => h("div", { class: "notice warn" }, `Note: ${it}`)),
    list("Failures", report.failed, report.failures.map(readableUrl), "bad-text"),
    list("Changed pages", report.changed, changed),
    list("Gone, and so removed", report.removed, report.removed_urls.map(shortUrl)),
    list("Broken links", report.broken, report.broken_urls.map(shortUrl)),
    list("No encoding declared", guesses.length, guesses),
  ];
}
