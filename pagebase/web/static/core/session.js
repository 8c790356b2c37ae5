// Who is signed in, and signing out.
import { api, asRefusal, keepToken } from "./api.js";
import { RETRY_PAUSE } from "./requests.js";

const ENDING = "pagebase.ending.";

/** Filled in before any screen is drawn. The screens are made anew for another user. */
export const session = /** @type {Api.Session} */ ({});
export const mayEdit = () => session.role === "editor";

export function takeTokenFromAddress() {
  const given = new URLSearchParams(location.search).get("token");
  if (!given) return;
  keepToken(given);
  history.replaceState(null, "", location.pathname + location.hash);
}

/** Forgets the token at once. Until the server has heard, a key is kept that can only end it. */
export function signOut() {
  localStorage.setItem(ENDING + session.sign_out_key, "");
  keepToken(null);
  finishSigningOut();
}

export async function finishSigningOut() {
  for (const name of Object.keys(localStorage).filter((it) => it.startsWith(ENDING))) {
    try {
      await api.post("session/end", { key: name.slice(ENDING.length) });
    } catch (error) {
      if (asRefusal(error).status === 0) return void setTimeout(finishSigningOut, RETRY_PAUSE);
    }
    localStorage.removeItem(name);
  }
}
