// The address after "#" names a screen and its parameters, such as #pages?version=3.
import { announce } from "./requests.js";
import { Store } from "./store.js";
import { clearToast } from "./toast.js";

/** @typedef {Record<string, string | number>} Parameters */

function read() {
  const [screen, parameters] = location.hash.slice(1).split("?");
  return { screen, parameters: Object.fromEntries(new URLSearchParams(parameters)) };
}

export const route = new Store(read());

addEventListener("hashchange", () => {
  const next = read();
  clearToast();
  if (next.screen !== route.value.screen) announce("pages", "views");
  route.set(next);
});

document.addEventListener("visibilitychange", () => document.hidden || announce("pages", "views"));

/** @param {string} screen @param {Parameters} parameters */
export function link(screen, parameters = {}) {
  return `#${screen}?${new URLSearchParams(Object.entries(parameters).map(([name, it]) => [name, `${it}`]))}`;
}

/** @param {string} screen @param {Parameters} [parameters] */
export function go(screen, parameters) {
  location.hash = link(screen, parameters);
}

/** Like `go`, with no new step for the Back button. @param {string} screen @param {Parameters} parameters */
export function redirect(screen, parameters) {
  history.replaceState(null, "", link(screen, parameters));
  route.set(read());
}
