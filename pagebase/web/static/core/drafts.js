// Work that is not saved yet. It outlasts a move to another screen, a reload and a new sign-in.
import { session } from "./session.js";
import { Store, useStore } from "./store.js";
import { toast } from "./toast.js";

/** @type {Map<string, Store<unknown>>} */
const stores = new Map();

/**
 * The draft under these names, of this user in this database. Null stands for none.
 * @param {unknown[]} names
 * @param {Storage} storage The default is the tab's own; `localStorage` outlasts the tab.
 */
export function draft(names, storage = sessionStorage) {
  const key = JSON.stringify(["pagebase", session.database, session.name, ...names]);
  const store = stores.get(key) ?? new Store(JSON.parse(storage.getItem(key) ?? "null"));
  stores.set(key, store);

  /** @param {unknown} value */
  function set(value) {
    store.set(value);
    try {
      if (value === null) storage.removeItem(key);
      else storage.setItem(key, JSON.stringify(value));
    } catch {
      toast("The browser's storage is full, so a reload would lose this. Save it first.", "bad");
    }
  }

  return { store, set };
}

/**
 * Like `useState`, for a draft. Setting null goes back to `initial`. A function is given the value
 * as it is by then, which is what code after an `await` needs.
 * @template T
 * @param {unknown[]} names
 * @param {T} initial
 * @param {Storage} [storage]
 * @returns {[T, (next: T | null | ((now: T) => T | null)) => void]}
 */
export function useDraft(names, initial, storage) {
  const { store, set } = draft(names, storage);
  const now = () => /** @type {T} */ (store.value ?? initial);
  useStore(store);
  return [now(), (next) => set(next instanceof Function ? next(now()) : next)];
}
