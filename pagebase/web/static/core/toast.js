// A short message that fades by itself.
import { h, useEffect } from "./preact.js";
import { Store, useStore } from "./store.js";

const shown = new Store(/** @type {{ message: string, tone: string } | null} */ (null));

/** @param {string} message @param {"" | "bad"} tone */
export const toast = (message, tone = "") => shown.set({ message, tone });
export const clearToast = () => shown.set(null);

export function Toast() {
  const now = useStore(shown);
  useEffect(() => {
    const timer = setTimeout(clearToast, now?.tone ? 10_000 : 4000);
    return () => clearTimeout(timer);
  }, [now]);
  return now && h("div", { class: `toast ${now.tone}`, role: now.tone ? "alert" : "status" }, now.message);
}
