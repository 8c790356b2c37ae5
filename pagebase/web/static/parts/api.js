// The JSON API. The token is kept for this origin alone; a cookie would go to other ports too.

const TOKEN = "pagebase.token";

export const session = {};
export const mayEdit = () => session.role === "editor";

export const keepToken = (token) => localStorage.setItem(TOKEN, token);
export const forgetToken = () => localStorage.removeItem(TOKEN);

export function takeTokenFromAddress() {
  const token = new URLSearchParams(location.search).get("token");
  if (!token) return;
  keepToken(token);
  history.replaceState(null, "", location.pathname + location.hash);
}

async function send(method, path, { parameters = {}, body, signal }) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN)}` };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const address = `api/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  const response = await fetch(address, { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && session.role) location.reload();
  const failure = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(failure.error), failure, { status: response.status });
}

async function json(method, path, options) {
  const response = await send(method, path, options);
  return response.status === 204 ? null : response.json();
}

export const api = {
  get: (path, parameters) => json("GET", path, { parameters }),
  post: (path, body, options) => json("POST", path, { body, ...options }),
  put: (path, body) => json("PUT", path, { body }),
  delete: (path) => json("DELETE", path, {}),
};

/** Saves an answer as a file, under this name with the server's extension. */
export async function download(path, parameters, name) {
  const response = await send("GET", path, { parameters });
  const [, extension] = response.headers.get("Content-Disposition").match(/(\.\w+)"?$/);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name + extension }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Wraps a request so that an answer which a later call has overtaken is dropped. */
export function latestOnly() {
  let calls = 0;
  return async (request) => {
    const call = ++calls;
    const [settled] = await Promise.allSettled([request]);
    if (call !== calls) throw new DOMException("overtaken", "AbortError");
    if (settled.status === "rejected") throw settled.reason;
    return settled.value;
  };
}
