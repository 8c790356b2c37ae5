// Work that is not saved yet. It outlasts a move to another screen, a reload and a new sign-in.
import { session } from "./api.js";

/** The draft under these names, of this user in this database. Setting null drops it. */
export function draft(names, storage = sessionStorage) {
  const key = JSON.stringify(["pagebase", session.database, session.name, ...names]);
  return {
    get: () => JSON.parse(storage.getItem(key)),
    set: (value) => (value === null ? storage.removeItem(key) : storage.setItem(key, JSON.stringify(value))),
  };
}
