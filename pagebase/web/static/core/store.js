// State that several components share.
import { useEffect, useState } from "./preact.js";

/** @template T */
export class Store {
  /** @type {Set<() => void>} */
  listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.value) return;
    this.value = value;
    for (const listener of this.listeners) listener();
  }
}

/**
 * The store's value. The component is drawn again when it changes.
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const [, redraw] = useState({});
  const { value } = store;
  useEffect(() => {
    const listener = () => redraw({});
    store.listeners.add(listener);
    if (store.value !== value) listener();
    return () => void store.listeners.delete(listener);
  }, [store]);
  return value;
}
