// Values for a query's external variables.
import { h } from "./dom.js";

/** One input for each name. Those left empty are not bound, so that their defaults hold. */
export function variableInputs() {
  const inputs = new Map();
  let names = [];
  const element = h("span", { class: "row variables" });

  return {
    element,
    show(wanted) {
      if (`${wanted}` === `${names}`) return;
      names = wanted;
      for (const name of names) if (!inputs.has(name)) inputs.set(name, h("input", { size: 10 }));
      element.replaceChildren(...names.map((name) => h("label", { class: "row code" }, `$${name}`, inputs.get(name))));
    },
    get values() {
      return Object.fromEntries(names.map((name) => [name, inputs.get(name).value]).filter(([, value]) => value));
    },
  };
}

/** Only a convenience for the screen: the server decides what a query really declares. */
export const externalNames = (query) =>
  [...query.matchAll(/declare\s+variable\s+\$([\p{L}\p{N}_.-]+)[^;$]*?\bexternal\b/gu)].map(([, name]) => name);
