/** What a reader had typed and rolled, for when a link to the same page, or Back, draws that page anew. */

import { all } from "../page/dom.js";
import { isEdited, readValues } from "./controls.js";

/** @typedef {{values: Values, link: string, open: number[], roll?: import("./result.js").Shown}} Left */

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
let returning = arrival?.type === "back_forward";

// These run before Material's own listeners, which change the page.
addEventListener("popstate", () => (returning = true), { capture: true });
addEventListener(
  "click",
  ({ target }) => {
    const link = target instanceof Element && target.closest("a");
    if (link) returning = link.pathname === location.pathname;
  },
  { capture: true },
);

const FOLDS = ".r-drawers > details, [data-tool]";

/**
 * Notes the state of an element as it leaves the page, and gives what it held the last time that it did.
 * @param {import("./live.js").LiveElement} element
 * @param {import("./result.js").Result} result
 * @param {Values} linked What the page's address carries for it. If that is new, it wins over what was left.
 * @returns {Left | undefined} Its folds are open again already.
 */
export function leftBehind(element, result, linked) {
  if (element.closest("roller-workbench")) return undefined;
  const namesakes = all(document, element.id ? `#${CSS.escape(element.id)}` : element.localName);
  const folds = /** @type {HTMLDetailsElement[]} */ (all(element, FOLDS));
  const key = `roller-left:${location.pathname}#${element.id}:${namesakes.indexOf(element)}`;
  const link = JSON.stringify(linked);
  const note = () => {
    const open = folds.flatMap((fold, index) => (fold.open ? [index] : []));
    const left = { values: readValues(element, "[name]"), link, open, roll: result.onShow };
    keep(key, left.roll || open.length || isEdited(element) ? left : undefined);
  };
  addEventListener("pagehide", note, { signal: element.signal });
  element.signal.addEventListener("abort", note);

  const left = returning ? kept(key) : undefined;
  if (!left) return undefined;
  if (link !== left.link && Object.entries(linked).some(([name, value]) => left.values[name] !== value))
    return undefined;
  for (const index of left.open) folds[index]?.setAttribute("open", "");
  return left;
}

/**
 * @param {string} key
 * @param {Left | undefined} left
 */
function keep(key, left) {
  try {
    sessionStorage.removeItem(key);
    if (left) sessionStorage.setItem(key, JSON.stringify(left));
  } catch {
    // With storage full or forbidden, the calculator starts afresh.
  }
}

/**
 * @param {string} key
 * @returns {Left | undefined}
 */
function kept(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}
