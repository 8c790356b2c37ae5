// Says that a page lacks its assets, and fetches them.
import { api } from "../../core/api.js";
import { h, useEffect, useState } from "../../core/preact.js";
import { announce, useRequest } from "../../core/requests.js";
import { mayEdit } from "../../core/session.js";
import { counted, number } from "../../core/words.js";
import { Button, spacer } from "../controls.js";

export const POLL_PAUSE = 700;

/** @param {{ tree: import("./nodes.js").Tree }} props */
export function FetchAssets({ tree: { version, look } }) {
  const [id, setId] = useState(0);
  const watched = useRequest(id && ((signal) => api.get(`loads/${id}`, { signal })), [id]);
  /** @type {Api.Load | undefined} */
  const load = watched.data;
  const isRunning = id > 0 && !watched.error && (load?.state ?? "running") === "running";
  useEffect(() => {
    if (!load || watched.isLoading) return;
    if (!isRunning) return announce("loads", "pages");
    const timer = setTimeout(watched.reload, POLL_PAUSE);
    return () => clearTimeout(timer);
  }, [load, watched.isLoading]);

  async function start() {
    setId((await api.post("loads/assets", { version })).id);
    announce("pages");
  }

  if (!look.fetchable && !look.lacks_style_sheets) return null;
  const lack = !look.fetchable
    ? "Its style sheets are not stored."
    : `Not stored: ${number(look.fetchable)} of its ${counted(look.fetchable + look.stored, "asset")} (style sheets, pictures and fonts).`;
  const skipped = Object.keys(load?.report?.assets.skipped ?? {}).map((reason) => `Skipped: ${reason}.`);
  const broken = load?.report?.assets.broken ? "The site no longer has some." : "";
  const cause = watched.error?.message ?? load?.error ?? load?.report?.failures[0] ?? skipped[0] ?? broken;
  const text = isRunning ? "Fetching its style sheets, pictures and fonts…" : `${lack} ${cause}`;
  return h(
    "div",
    { class: "row lack" },
    h("span", { class: "clip", role: "status", title: text }, text),
    spacer(),
    look.fetchable > 0 &&
      mayEdit() &&
      h(
        Button,
        isRunning
          ? { class: "link", onClick: () => api.delete(`loads/${id}`), children: "Stop" }
          : { class: "link", onClick: start, children: "Fetch assets" },
      ),
  );
}
