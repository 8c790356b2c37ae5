// The two ways in which a component talks to the server: `useRequest` reads, and `useAction` acts.
import { asRefusal } from "./api.js";
import { createContext, useContext, useEffect, useRef, useState } from "./preact.js";
import { Store, useStore } from "./store.js";

/** @import { Refusal } from "./api.js" */

export const RETRY_PAUSE = 1000;
const TYPING_PAUSE = 200;

/**
 * The answer to `load`, which is called again whenever `key` changes. Give no `load` to ask nothing.
 *
 * `data` and `error` always belong to the present key: an overtaken request is aborted, and its
 * answer dropped. `last` is the latest data of any key, to show dimmed meanwhile. A new `revision`
 * asks again and keeps `data` until the answer is there. A lost network is tried until it is back.
 *
 * @template T
 * @param {((signal: AbortSignal) => Promise<T>) | null | undefined | false | "" | 0} load
 * @param {unknown[]} key All that the answer depends on, as JSON values.
 * @param {unknown} [revision]
 */
export function useRequest(load, key, revision) {
  const [reloads, setReloads] = useState(0);
  const [state, setState] = useState(
    /** @type {{ subject?: string, attempt?: string, data?: T, error?: Refusal, isCancelled?: boolean }} */ ({}),
  );
  const subject = JSON.stringify([Boolean(load), key]);
  const attempt = JSON.stringify([subject, revision, reloads]);
  const abort = useRef(() => {});

  useEffect(() => {
    if (!load) return setState({});
    const controller = new AbortController();
    const { signal } = controller;
    untilAnswered(load, signal).then(
      (data) => signal.aborted || setState({ subject, attempt, data }),
      (error) => signal.aborted || setState({ subject, attempt, error: asRefusal(error) }),
    );
    abort.current = () => controller.abort();
    return abort.current;
  }, [attempt]);

  const own = state.subject === subject ? state : {};
  return {
    data: own.data,
    error: own.error,
    last: load ? state.data : undefined,
    isLoading: Boolean(load) && state.attempt !== attempt,
    isCancelled: Boolean(own.isCancelled),
    reload: () => setReloads((count) => count + 1),
    cancel() {
      abort.current();
      setState({ subject, attempt, isCancelled: true });
    },
  };
}

/**
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {AbortSignal} signal
 */
async function untilAnswered(load, signal) {
  for (;;) {
    try {
      return await load(signal);
    } catch (error) {
      if (signal.aborted || asRefusal(error).status !== 0) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE));
  }
}

/**
 * Work that the user starts. `run` does nothing while it is under way, and never repeats it by
 * itself. It never throws: what came of the last run is in `data` or `error`.
 *
 * @template {unknown[]} A
 * @template T
 * @param {(signal: AbortSignal, ...given: A) => T | Promise<T>} work
 */
export function useAction(work) {
  const [state, setState] = useState(/** @type {{ isBusy?: boolean, data?: T, error?: Refusal }} */ ({}));
  const running = useRef(/** @type {AbortController | null} */ (null));

  /** @param {A} given */
  async function run(...given) {
    if (running.current) return;
    running.current = new AbortController();
    const { signal } = running.current;
    setState({ isBusy: true });
    try {
      const data = await work(signal, ...given);
      if (!signal.aborted) setState({ data });
    } catch (error) {
      if (!signal.aborted) setState({ error: asRefusal(error) });
    }
    if (!signal.aborted) running.current = null;
  }

  /** Aborts the work, and forgets what came of it. */
  function cancel() {
    running.current?.abort();
    running.current = null;
    setState({});
  }

  return { data: state.data, error: state.error, isBusy: Boolean(state.isBusy), run, cancel };
}

const revisions = new Store({ pages: 0, views: 0, loads: 0 });

/** Whether the screen around a component is the one in sight. */
export const IsShown = createContext(true);

/**
 * Says that these have changed on the server. "loads" is that one has ended, which suits the
 * answers that are too slow to follow each page.
 * @param {("pages" | "views" | "loads")[]} topics
 */
export function announce(...topics) {
  const next = { ...revisions.value };
  for (const topic of topics) next[topic] += 1;
  revisions.set(next);
}

/**
 * A revision for `useRequest`. It moves on with `announce`, and when the user comes back to the
 * screen or the tab. A hidden screen waits.
 * @param {"pages" | "views" | "loads"} topic
 */
export function useRevision(topic) {
  const now = useStore(revisions)[topic];
  const seen = useRef(now);
  if (useContext(IsShown)) seen.current = now;
  return seen.current;
}

/** The text, once typing has paused. @param {string} text */
export function useSettled(text) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [text]);
  return text && settled;
}
