// A view's crawl, schedule and notification, and how its last run went.
import { api, download, viewPath } from "../../core/api.js";
import { h, useContext, useEffect, useRef } from "../../core/preact.js";
import { announce, IsShown, useRequest, useRevision } from "../../core/requests.js";
import { mayEdit } from "../../core/session.js";
import { counted, readableUrl, time } from "../../core/words.js";
import { Bar, Button, Empty, Notice, Pending, spacer } from "../../parts/controls.js";
import { Dialog, DialogButton } from "../../parts/form.js";
import { inputsOf, statusBadge } from "./history.js";
import { ScheduleDialog } from "./schedule-form.js";

const [BUSY_PAUSE, IDLE_PAUSE] = [700, 4000];

/** Follows the schedule while the view is in sight, and announces each run that ends. @param {string} name */
export function useSchedule(name) {
  const request = useRequest(
    (signal) => api.get(`${viewPath(name)}/schedule`, { signal }),
    [name],
    useRevision("views"),
  );
  /** @type {Api.Schedule | null | undefined} */
  const schedule = request.data;
  const isShown = useContext(IsShown);
  const isRunning = schedule?.status === "running";
  useEffect(() => {
    if (!schedule || !isShown) return;
    const isBusy = isRunning || Date.parse(schedule.next_run) < Date.now();
    const timer = setTimeout(request.reload, isBusy ? BUSY_PAUSE : IDLE_PAUSE);
    return () => clearTimeout(timer);
  }, [schedule, isShown]);

  const ended = useRef(/** @type {string | null | undefined} */ (undefined));
  useEffect(() => {
    if (schedule === undefined) return;
    const now = isRunning ? null : (schedule?.last_run ?? null);
    if (now && ended.current !== undefined && now !== ended.current) announce("views", "pages");
    ended.current = now;
  }, [schedule]);
  return request;
}

/** `given` is what a new schedule runs the view with. @param {{ view: Api.View, parameters: string[], given: Api.Inputs, schedule: ReturnType<typeof useSchedule> }} props */
export function Schedule({ view, parameters, given, schedule: request }) {
  const { name } = view;
  const path = `${viewPath(name)}/schedule`;
  /** @type {Api.Schedule | null | undefined} */
  const schedule = request.data;
  if (schedule === undefined) return h(Pending, { of: request });
  /** @param {() => void} onClose */
  const form = (onClose) => h(ScheduleDialog, { view, parameters, given, schedule, onClose });
  if (!schedule)
    return h(
      Empty,
      { title: "No schedule" },
      h(
        "p",
        {},
        "The server can crawl this view's site, run the view, and tell you of changes and failures.",
      ),
      mayEdit() && h("p", {}, h(DialogButton, { class: "primary", dialog: form }, "Set a schedule")),
    );

  const { timing, settings, status, notes, notifies } = schedule;
  const isRunning = status === "running";
  const facts = {
    When: timing.every ? `every ${timing.every}` : `${timing.cron} (${timing.timezone ?? "UTC"})`,
    "Last run":
      schedule.last_run || isRunning
        ? [
            statusBadge(status),
            " ",
            isRunning ? `${counted(schedule.pages, "page")} so far` : time(schedule.last_run ?? ""),
          ]
        : "not yet",
    "Next run": time(schedule.next_run),
    Crawl:
      settings && `${settings.urls.map(readableUrl).join(", ")}, into the collection ${settings.collection}`,
    "View's inputs":
      settings && (inputsOf({ ...settings, collection: settings.run_on }) || "all collections"),
    Notifies: notifies ? [notifies, settings && `, on ${settings.notify_on.join(" and ")}`] : "nobody",
  };
  /** @param {string[]} accept */
  const start = (accept) => api.post(`${path}/run`, { accept }).finally(request.reload);
  /** @param {() => void} onClose */
  const removal = (onClose) =>
    h(
      Dialog,
      {
        title: "Remove the schedule?",
        action: "Remove",
        onClose,
        onSubmit: () => api.delete(path).finally(request.reload),
      },
      h("p", {}, "The view, its runs and the pages stay."),
    );
  return h(
    "div",
    { class: "column grow" },
    h(
      "div",
      { class: "scroll grow" },
      h(
        "dl",
        { class: "facts", "aria-label": "Schedule" },
        Object.entries(facts).map(([term, text]) => text && [h("dt", {}, term), h("dd", {}, text)]),
      ),
      notes.length > 0 &&
        h(Notice, { tone: status === "failed" ? "bad" : "warn", title: "In the last run", lines: notes }),
    ),
    mayEdit() &&
      h(
        Bar,
        {},
        isRunning
          ? h(
              Button,
              { key: "stop", onClick: () => api.delete(`${path}/run`).finally(request.reload) },
              "Stop",
            )
          : h(Button, { key: "start", onClick: () => start([]) }, "Crawl and run now"),
        status === "failed" &&
          h(
            Button,
            { title: "Take these problems as intended", onClick: () => start(notes) },
            "Crawl and accept",
          ),
        h(DialogButton, { dialog: form }, "Change"),
        h(
          Button,
          {
            title: "For pagebase run. It lacks the address to notify.",
            onClick: () => download(`${path}/job`, name),
          },
          "Download job file",
        ),
        spacer(),
        h(DialogButton, { class: "link", dialog: removal }, "Remove schedule"),
      ),
  );
}
