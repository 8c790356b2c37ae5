// The form that gives a view its crawl, schedule and notification.
import { api, Refusal, viewPath } from "../../core/api.js";
import { h, useState } from "../../core/preact.js";
import { announce } from "../../core/requests.js";
import { crawlOptions } from "../../parts/crawl-options.js";
import { Checkbox, Dialog, Field, linesOf, textOf } from "../../parts/form.js";
import { bound, RunInputs } from "../../parts/run-inputs.js";

const CRON = /^\S+(\s+\S+){4}/;

/**
 * `given` has the view's inputs for a new schedule.
 * @param {{ view: Api.View, parameters: string[], given: Api.Inputs, schedule: Api.Schedule | null, onClose: () => void }} props
 */
export function ScheduleDialog({ view, parameters, given, schedule, onClose }) {
  // The schedule is asked for again and again, which must not reset the fields.
  const [{ settings: old, notifies }] = useState(schedule ?? { settings: null, notifies: null });
  const [inputs, setInputs] = useState(old ? { variables: old.variables, collection: old.run_on } : given);
  const [when, setWhen] = useState(old ? (old.cron ?? `every ${old.every}`) : "every 1 day");
  const kind = CRON.test(when.trim()) ? "cron" : "every";
  const named = view.query.match(/collection\(\s*["']([^"']+)["']/)?.[1];

  /** @param {FormData} values */
  async function onSubmit(values) {
    const timing = when.trim().replace(/^every\s+/i, "");
    const timezone = old?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
    const { variables, collection } = bound(inputs, parameters);
    if (!values.has("notify_on")) throw new Refusal({ error: "Choose changes, failures or both." });
    await api.put(`${viewPath(view.name)}/schedule`, {
      [kind]: timing,
      timezone,
      urls: linesOf(values, "urls"),
      collection: textOf(values, "collection"),
      ...crawlOptions(values),
      assets: values.has("assets"),
      variables,
      run_on: collection,
      notify: values.has("silent") ? "" : textOf(values, "notify") || null,
      notify_on: values.getAll("notify_on"),
    });
    announce("views");
  }

  /** @param {string} label @param {"max_pages" | "depth" | "delay"} name @param {object} props */
  const amount = (label, name, props) =>
    h(Field, {
      label,
      name,
      type: "number",
      min: 0,
      ...props,
      ...(old && { defaultValue: `${old[name] ?? ""}` }),
    });
  /** @param {string} value @param {string} label */
  const event = (value, label) =>
    h(Checkbox, { name: "notify_on", value, defaultChecked: old?.notify_on.includes(value) ?? true }, label);

  return h(
    Dialog,
    { title: `Schedule of ${view.name}`, action: "Save", onSubmit, onClose },
    h(Field, {
      label: "Start URLs",
      name: "urls",
      rows: 2,
      required: true,
      placeholder: "example.org/news",
      defaultValue: old?.urls.join("\n"),
    }),
    h(
      "div",
      { class: "row top-aligned" },
      h(Field, {
        label: "Into the collection",
        name: "collection",
        required: true,
        defaultValue: old?.collection ?? named ?? given.collection ?? "pages",
      }),
      h(Field, {
        label: "When",
        name: kind,
        required: true,
        value: when,
        onText: setWhen,
        hint: "An interval, or cron: 0 6 * * *",
      }),
    ),
    h(Field, {
      label: "Notify",
      name: "notify",
      placeholder: notifies ? `${notifies}, as saved` : "mailtos://USER:PASSWORD@HOST?to=ADDRESS",
      hint: "Optional. An Apprise URL for mail, chat or a webhook. It is never shown again.",
    }),
    h(
      "div",
      { class: "row wrap" },
      event("change", "Of changes"),
      event("failure", "Of failures"),
      notifies && h(Checkbox, { name: "silent" }, "Stop notifying"),
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "Run the view on"),
      h(RunInputs, { names: parameters, value: inputs, onChange: setInputs }),
    ),
    h(
      "details",
      {},
      h("summary", {}, "More about the crawl"),
      h(
        "div",
        { class: "fields more" },
        h(
          "div",
          { class: "row top-aligned" },
          amount("Most pages", "max_pages", { min: 1, required: true, defaultValue: "500" }),
          amount("Depth", "depth", { placeholder: "any" }),
          amount("Delay, seconds", "delay", { step: "any", required: true, defaultValue: "0.5" }),
        ),
        h(Field, {
          label: "Follow",
          name: "follow",
          class: "code",
          rows: 1,
          placeholder: "//a/@href",
          defaultValue: old?.follow.join("\n"),
        }),
        h(Field, {
          label: "Keep",
          name: "keep",
          class: "code",
          placeholder: "//article",
          defaultValue: old?.keep ?? "",
        }),
        h(Field, {
          label: "Other hosts",
          name: "allow_host",
          placeholder: "*.example.org",
          defaultValue: old?.allow_host.join(" "),
        }),
        h(
          Checkbox,
          { name: "assets", defaultChecked: old?.assets ?? true },
          "Keep style sheets, pictures and fonts",
        ),
        h(
          Checkbox,
          { name: "new_only", defaultChecked: old?.new_only },
          "Skip pages that are stored already",
        ),
      ),
    ),
  );
}
