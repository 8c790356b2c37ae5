// What a run is given: a collection, and values for external variables.
import { draft } from "./drafts.js";
import { h } from "./dom.js";
import { fillCollections } from "./page-list.js";

/** Variables that are left empty are not bound, so that their defaults hold. */
export function runInputs() {
  const inputs = new Map();
  let names = [];
  const collection = h("select", { "aria-label": "Collection" });
  const variables = h("span", { class: "row variables" });

  function inputFor(name) {
    if (!inputs.has(name)) inputs.set(name, h("input", { size: 10 }));
    return inputs.get(name);
  }

  return {
    element: h("span", { class: "row" }, collection, variables),
    refresh: () => fillCollections(collection),
    show(wanted) {
      if (`${wanted}` === `${names}`) return;
      names = wanted;
      variables.replaceChildren(...names.map((name) => h("label", { class: "row code" }, `$${name}`, inputFor(name))));
    },
    async take(given) {
      for (const name of names) inputFor(name).value = Object.hasOwn(given.variables, name) ? given.variables[name] : "";
      await fillCollections(collection, given.collection ?? "");
    },
    get values() {
      const bound = names.map((name) => [name, inputFor(name).value]).filter(([, value]) => value);
      return { variables: Object.fromEntries(bound), collection: collection.value || null };
    },
  };
}

/** What was last chosen for the view, on any screen. */
export const chosenFor = (name) => draft(["inputs", name]);

/** So that Run repeats the last run, unless something else was chosen. */
export const inputsFor = (name, runs) => chosenFor(name).get() ?? runs.at(-1) ?? { variables: {} };

/** Only a convenience for the screen: the server decides what a query really declares. */
export const externalNames = (query) =>
  [...query.matchAll(/declare\s+variable\s+\$([\p{L}\p{N}_.-]+)[^;$]*?\bexternal\b/gu)].map(([, name]) => name);
