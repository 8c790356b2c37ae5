// Matching the rows of views, and deciding the pairs that the match is least sure of.
import { api, viewPath } from "../../core/api.js";
import { h, useState } from "../../core/preact.js";
import { announce, useRequest, useRevision } from "../../core/requests.js";
import { go } from "../../core/route.js";
import { counted, cut, percent, readableUrl } from "../../core/words.js";
import { Button, Empty, Pending, spacer } from "../../parts/controls.js";
import { Checkbox, Dialog, Field, textOf } from "../../parts/form.js";
import { chooseViewInputs } from "../../parts/run-inputs.js";

/** @param {{ views: Api.Summary[], onClose: () => void }} props */
export function MatchDialog({ views, onClose }) {
  const [chosen, setChosen] = useState(/** @type {string[]} */ ([]));
  const parameters = [
    ...new Set(views.filter((it) => chosen.includes(it.name)).flatMap((it) => it.parameters)),
  ];

  /** @param {FormData} values */
  async function onSubmit(values) {
    const name = textOf(values, "name");
    const given = parameters.map((it) => [it, textOf(values, `$${it}`)]).filter(([, text]) => text);
    const variables = Object.fromEntries(given);
    const on = textOf(values, "on")
      .split(",")
      .map((it) => it.trim())
      .filter(Boolean);
    await api.post("matches", { name, views: chosen, on, merge: values.has("merge"), variables });
    chooseViewInputs(name, { variables, collection: null });
    announce("views");
    go("views", { name });
  }
  const boxes = views.map(({ name }) =>
    h(
      Checkbox,
      {
        key: name,
        checked: chosen.includes(name),
        onChange: (isOn) => setChosen((now) => (isOn ? [...now, name] : now.filter((it) => it !== name))),
      },
      name,
    ),
  );
  return h(
    Dialog,
    { title: "Match views", action: "Match", onSubmit, onClose },
    h(
      "fieldset",
      {},
      h("legend", {}, "Views"),
      boxes,
      h("small", {}, "Rows that are one thing get one entity. Choose a single view to find its duplicates."),
    ),
    h(Field, {
      label: "Columns to compare",
      name: "on",
      required: true,
      placeholder: "name, brand",
      hint: "Write name=title for a column that has another name in another view.",
    }),
    parameters.map((it) => h(Field, { key: it, label: `$${it}`, name: `$${it}` })),
    h(Checkbox, { name: "merge" }, "Merge each entity's rows into one"),
    h(Field, { label: "Name", name: "name", required: true }),
  );
}

/** @param {{ name: string, variables: Api.Inputs["variables"] }} props */
export function MatchReview({ name, variables }) {
  const path = viewPath(name);
  const review = useRequest(
    (signal) =>
      Promise.all([
        api.post(`${path}/review`, { variables }, { signal }),
        api.get(`${path}/decisions`, { signal }),
      ]),
    [variables],
    useRevision("views"),
  );
  if (!review.data) return h(Pending, { of: review, waiting: "Matching…" });
  /** @type {[Api.Pair[], Api.Decision[]]} */
  const [pairs, decisions] = review.data;

  /** @param {{ left: string, right: string }} pair @param {string | null} decision @param {string} label */
  const choice = ({ left, right }, decision, label) =>
    h(
      Button,
      {
        class: decision ? "" : "link",
        // The list is about to move.
        disabled: review.isLoading,
        onClick: () =>
          api
            .post(`${path}/decisions`, { left, right, decision, variables })
            .finally(() => announce("views")),
      },
      label,
    );

  /** @param {Api.Pair} pair */
  function card(pair) {
    const columns = Object.keys(pair).flatMap((it) => it.match(/^left_(.*)/s)?.[1] ?? []);
    /** @param {"left" | "right"} side */
    const values = (side) =>
      h(
        "div",
        {},
        h("small", { class: "clip", title: pair[side] }, readableUrl(pair[side])),
        columns.map((it) =>
          h("div", {}, h("span", { class: "muted" }, `${it}: `), cut(`${pair[`${side}_${it}`] ?? ""}`, 400)),
        ),
      );
    return h(
      "div",
      { key: `${pair.left} ${pair.right}`, class: "pair" },
      values("left"),
      values("right"),
      h(
        "div",
        { class: "row" },
        choice(pair, "same", "Same"),
        choice(pair, "different", "Different"),
        h(
          "span",
          { class: "muted" },
          `Score ${percent(pair.score)}: ${pair.matched ? "matched" : "kept apart"} for now`,
        ),
      ),
    );
  }
  const decided = decisions
    .toReversed()
    .map((it) =>
      h(
        "div",
        { key: `${it.left} ${it.right}`, class: "row correction" },
        h("span", { class: "badge" }, it.decision),
        h("span", {}, `${readableUrl(it.left)} and ${readableUrl(it.right)}`),
        spacer(),
        choice(it, null, "Undo"),
      ),
    );
  return h(
    "div",
    { class: "column grow" },
    pairs.length
      ? h("div", { class: "scroll grow", role: "region", "aria-label": "Uncertain pairs" }, pairs.map(card))
      : h(Empty, { title: "Nothing to review" }, "No pair is both uncertain and undecided."),
    h(
      "div",
      { class: "corrections scroll", role: "region", "aria-label": "Decisions" },
      h("h3", {}, counted(decisions.length, "decision")),
      decided,
    ),
  );
}
