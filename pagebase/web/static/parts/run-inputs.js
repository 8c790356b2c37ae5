// What a run is given: a collection, and values for external variables.
import { api } from "../core/api.js";
import { draft, useDraft } from "../core/drafts.js";
import { h } from "../core/preact.js";
import { useRequest, useRevision } from "../core/requests.js";
import { number } from "../core/words.js";
import { Select } from "./controls.js";

/** @type {Api.Inputs} */
export const NO_INPUTS = { variables: {}, collection: null };

/** @param {{ value: string | null, onChange: (name: string | null) => void }} props */
export function CollectionSelect({ value, onChange }) {
  /** @type {Api.Collection[]} */
  const known =
    useRequest((signal) => api.get("collections", { signal }), [], useRevision("pages")).data ?? [];
  const labels = new Map([["", "All collections"]]);
  for (const { name, pages } of known) labels.set(name, `${name} (${number(pages)})`);
  if (value && !labels.has(value)) labels.set(value, value);
  return h(Select, {
    label: "Collection",
    choices: [...labels],
    value: value ?? "",
    onChange: (name) => onChange(name || null),
  });
}

/** @param {{ names: string[], value: Api.Inputs, onChange: (inputs: Api.Inputs) => void }} props */
export function RunInputs({ names, value, onChange }) {
  /** @param {string} name */
  const variable = (name) =>
    h(
      "label",
      { key: name, class: "row code" },
      `$${name}`,
      h("input", {
        size: 10,
        value: Object.hasOwn(value.variables, name) ? value.variables[name] : "",
        onInput: (event) =>
          onChange({ ...value, variables: { ...value.variables, [name]: event.currentTarget.value } }),
      }),
    );
  return h(
    "span",
    { class: "row wrap" },
    h(CollectionSelect, {
      value: value.collection,
      onChange: (collection) => onChange({ ...value, collection }),
    }),
    names.map(variable),
  );
}

/**
 * What to send. Variables that are left empty are not bound, so that their defaults hold.
 * @param {Api.Inputs} inputs @param {string[]} names @returns {Api.Inputs}
 */
export function bound({ variables, collection }, names) {
  const given = Object.entries(variables).filter(([name, text]) => text && names.includes(name));
  return { variables: Object.fromEntries(given), collection };
}

/** What was last chosen for a view, on any screen; or else what its last run had. @param {string} name @param {Api.Recorded[]} runs */
export function useViewInputs(name, runs) {
  const { variables, collection } = runs.at(-1) ?? NO_INPUTS;
  return useDraft(["inputs", name], { variables, collection });
}

/** @param {string} name @param {Api.Inputs | null} inputs */
export const chooseViewInputs = (name, inputs) => draft(["inputs", name]).set(inputs);

/** Only a convenience for the screen: the server decides what a query really declares. @param {string} query */
export const externalNames = (query) => [
  ...new Set(
    [...query.matchAll(/declare\s+variable\s+\$([\p{L}\p{N}_.-]+)[^;$]*?\bexternal\b/gu)].map(
      ([, name]) => name,
    ),
  ),
];
