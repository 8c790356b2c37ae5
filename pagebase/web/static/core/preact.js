// Preact and its hooks, from one place. In `h`, a string always becomes text, never markup.
import { createElement } from "../vendor/preact.js";

export { createContext, Fragment, render } from "../vendor/preact.js";
// An effect runs before the browser paints, so no click meets a screen that lags behind its state.
export {
  useContext,
  useId,
  useLayoutEffect as useEffect,
  useMemo,
  useRef,
  useState,
} from "../vendor/preact-hooks.js";

export const h = /** @type {CreateElement} */ (createElement);
