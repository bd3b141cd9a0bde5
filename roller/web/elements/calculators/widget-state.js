/** Saves a calculator's inputs and result, and restores them after Back or a link to the same page. */

import { queryAll } from "../../page/dom.js";
import { isEdited, readValues } from "../common/controls.js";

/** @typedef {{values: Values, link: string, open: number[], roll?: import("../common/result.js").DisplayedRoll}} WidgetState */

const [navigationEntry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
let isReturning = navigationEntry?.type === "back_forward";

// These run before Material's own listeners, which change the page.
addEventListener("popstate", () => (isReturning = true), { capture: true });
addEventListener(
  "click",
  ({ target }) => {
    const link = target instanceof Element && target.closest("a");
    if (link) isReturning = link.pathname === location.pathname;
  },
  { capture: true },
);

const FOLDS = ".r-drawers > details, [data-tool]";

/**
 * Returns the state that an element last saved, and arranges to save it again when it leaves the page.
 * @param {import("../common/python-element.js").PythonElement} element
 * @param {import("../common/result.js").Result} result
 * @param {Values} linked What the page's address carries for it. If that is new, it wins over what was left.
 * @returns {WidgetState | undefined} Its folds are open again already.
 */
export function restoreWidgetState(element, result, linked) {
  if (element.closest("roller-workbench")) return undefined;
  const sameIdElements = queryAll(document, element.id ? `#${CSS.escape(element.id)}` : element.localName);
  const folds = /** @type {HTMLDetailsElement[]} */ (queryAll(element, FOLDS));
  const key = `roller-left:${location.pathname}#${element.id}:${sameIdElements.indexOf(element)}`;
  const link = JSON.stringify(linked);
  const save = () => {
    const open = folds.flatMap((fold, index) => (fold.open ? [index] : []));
    const state = { values: readValues(element, "[name]"), link, open, roll: result.displayed };
    saveState(key, state.roll || open.length || isEdited(element) ? state : undefined);
  };
  addEventListener("pagehide", save, { signal: element.signal });
  element.signal.addEventListener("abort", save);

  const state = isReturning ? loadState(key) : undefined;
  if (!state) return undefined;
  if (link !== state.link && Object.entries(linked).some(([name, value]) => state.values[name] !== value))
    return undefined;
  for (const index of state.open) folds[index]?.setAttribute("open", "");
  return state;
}

/**
 * Writes a state to session storage, or removes it.
 * @param {string} key
 * @param {WidgetState | undefined} state
 */
function saveState(key, state) {
  try {
    sessionStorage.removeItem(key);
    if (state) sessionStorage.setItem(key, JSON.stringify(state));
  } catch {
    // With storage full or forbidden, the calculator starts with its defaults.
  }
}

/**
 * Reads a state from session storage.
 * @param {string} key
 * @returns {WidgetState | undefined}
 */
function loadState(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}
