/** Saves a calculator's inputs and result when it leaves the page, and restores them when this tab returns to it. */

import { queryAll } from "../../page/dom.js";
import { controlValue, findControl, initialValue, isEdited } from "../common/controls.js";
import { getTabValue, setTabValue } from "./saved-values.js";

/**
 * @typedef {object} WidgetState
 * @property {Values} values Only those that differ from the page's, so that the rest follow a new edition of the rules.
 * @property {Values} [stats] The player's remembered stats as they were then.
 * @property {number[]} open Its open folds.
 * @property {import("../common/result.js").DisplayedRoll} [roll]
 */

const FOLDS = ".r-drawers > details, [data-tool]";

/**
 * Returns the state that an element last saved, and arranges to save it again when it leaves the page.
 * @param {import("../common/python-element.js").PythonElement} element
 * @param {import("../common/result.js").Result} result
 * @param {Values} linked What the page's address carries for it. If that differs, it wins over what was left.
 * @param {() => Values} readStats Stats that the player has since changed on another page win too.
 * @returns {WidgetState | undefined} Its folds are open again already.
 */
export function restoreWidgetState(element, result, linked, readStats = () => ({})) {
  if (element.closest("roller-workbench")) return undefined;
  const sameIdElements = queryAll(document, element.id ? `#${CSS.escape(element.id)}` : element.localName);
  const folds = /** @type {HTMLDetailsElement[]} */ (queryAll(element, FOLDS));
  const key = `roller-left:${location.pathname}#${element.id}:${sameIdElements.indexOf(element)}`;
  const save = () => {
    const open = folds.flatMap((fold, index) => (fold.open ? [index] : []));
    const stats = readStats();
    const state = { values: changedValues(element, stats), stats, open, roll: result.displayed };
    setTabValue(key, state.roll || open.length || isEdited(element) ? state : undefined);
  };
  addEventListener("pagehide", save, { signal: element.signal });
  element.signal.addEventListener("abort", save);

  const state = /** @type {WidgetState | undefined} */ (getTabValue(key));
  if (!state || isEdited(element)) return undefined; // what was typed before the scripts loaded is newer
  /** @param {[string, string]} entry */
  const differs = ([name, value]) => {
    const control = findControl(element, name);
    return control && value !== (state.values[name] ?? initialValue(control));
  };
  if (Object.entries(linked).some(differs)) return undefined;
  for (const index of state.open) folds[index]?.setAttribute("open", "");
  const newStats = Object.entries(readStats()).filter(
    ([name, value]) => value !== state.stats?.[name] && !(name in linked) && differs([name, value]),
  );
  if (!newStats.length) return state;
  return { values: { ...state.values, ...Object.fromEntries(newStats) }, open: state.open };
}

/**
 * Returns the values that differ from the built page's. A stat that was left invalid goes back to its last valid value.
 * @param {Element} element
 * @param {Values} stats
 * @returns {Values}
 */
function changedValues(element, stats) {
  const controls = /** @type {Control[]} */ (queryAll(element, "[name]"));
  const changed = controls.filter((control) => controlValue(control) !== initialValue(control));
  /** @param {Control} control */
  const valueToKeep = (control) => (control.ariaInvalid && stats[control.name]) || controlValue(control);
  return Object.fromEntries(changed.map((control) => [control.name, valueToKeep(control)]));
}
