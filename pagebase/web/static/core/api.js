// The JSON API. The token is kept for this origin alone; a cookie would go to other ports too.
import { Store } from "./store.js";

/** @typedef {{ parameters?: Record<string, unknown>, signal?: AbortSignal }} Options */

const TOKEN = "pagebase.token";

export const token = new Store(localStorage.getItem(TOKEN));
export const isOffline = new Store(false);

/** Signs every tab in, or with null out. @param {string | null} value */
export function keepToken(value) {
  if (value) localStorage.setItem(TOKEN, value);
  else localStorage.removeItem(TOKEN);
  token.set(value);
}

for (const type of ["storage", "pageshow"])
  addEventListener(type, () => token.set(localStorage.getItem(TOKEN)));

/** A refusal by the server or by a form. `status` is 0 if no answer came. */
export class Refusal extends Error {
  /** @param {Api.Failure} details */
  constructor(details, status = 400) {
    super(details.error);
    this.details = details;
    this.status = status;
  }
}

/**
 * @template T
 * @param {string} method
 * @param {string} path
 * @param {Options & { body?: object }} options
 * @param {(response: Response) => Promise<T>} read
 */
async function send(method, path, { parameters = {}, body, signal }, read) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  const search = given.length
    ? `?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`
    : "";
  const sentToken = token.value;
  const headers = new Headers({ Authorization: `Bearer ${sentToken}` });
  if (body && !(body instanceof FormData)) headers.set("Content-Type", "application/json");
  const content = body instanceof FormData ? body : JSON.stringify(body);
  try {
    const response = await fetch(`api/${path}${search}`, { method, headers, body: content, signal });
    const answer = response.ok ? await read(response) : await refusalIn(response);
    isOffline.set(false);
    if (response.status === 401 && sentToken === token.value) keepToken(null);
    if (answer instanceof Refusal) throw answer;
    return answer;
  } catch (error) {
    if (error instanceof Refusal || signal?.aborted) throw error;
    isOffline.set(true);
    throw new Refusal({ error: "The server does not answer. Check the network, and try again." }, 0);
  }
}

/** @param {Response} response */
async function refusalIn(response) {
  const details = await response.json().catch(() => null);
  // A proxy answers so, and not in JSON, when it cannot reach the server.
  if (!details && [502, 503].includes(response.status)) throw new TypeError(response.statusText);
  return new Refusal(details ?? { error: `The server answered ${response.status}.` }, response.status);
}

/** @param {Response} response */
const json = async (response) => (response.status === 204 ? null : response.json());

export const api = {
  /** @param {string} path @param {Options} options */
  get: (path, options = {}) => send("GET", path, options, json),
  /** @param {string} path @param {object} body @param {Options} options */
  post: (path, body, options = {}) => send("POST", path, { ...options, body }, json),
  /** @param {string} path @param {object} body @param {Options} options */
  put: (path, body, options = {}) => send("PUT", path, { ...options, body }, json),
  /** @param {string} path @param {Options} options */
  delete: (path, options = {}) => send("DELETE", path, options, json),
};

/**
 * Saves an answer as a file, under this name with the server's extension.
 * @param {string} path @param {string} name @param {Options} options
 */
export function download(path, name, options = {}) {
  return send("GET", path, options, async (response) => {
    const extension = response.headers.get("Content-Disposition")?.match(/(\.\w+)"?$/)?.[1] ?? "";
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name + extension }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

/** @param {string} name */
export const viewPath = (name) => `views/${encodeURIComponent(name)}`;

/** @param {unknown} error @returns {Refusal} */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  reportError(error); // A fault of ours.
  return new Refusal({ error: `${error}` }, 500);
}
