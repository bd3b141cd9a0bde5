/** Reads, fills and marks the form controls that Python rendered. Values are sent as typed, and Python parses them. */
import { queryAll, queryOne, setAttribute } from "../../page/dom.js";

/**
 * Finds the form controls that match a selector.
 * @param {ParentNode} scope
 * @param {string} selector
 */
function findControls(scope, selector) {
  return /** @type {Control[]} */ (queryAll(scope, selector));
}

/**
 * Finds a form control by name.
 * @param {ParentNode} scope
 * @param {string} name
 * @returns {Control | null}
 */
export function findControl(scope, name) {
  return scope.querySelector(`[name="${CSS.escape(name)}"]`);
}

/**
 * Whether a control is a checkbox.
 * @param {Control} field
 * @returns {field is HTMLInputElement & {type: "checkbox"}}
 */
function isCheckbox(field) {
  return field.type === "checkbox";
}

/**
 * Returns a control's value as text. A checkbox gives "yes" or "no".
 * @param {Control} field
 */
export function controlValue(field) {
  if (isCheckbox(field)) return field.checked ? "yes" : "no";
  return field.value;
}

/**
 * Returns the values of the matching controls, by name.
 * @param {ParentNode} scope
 * @returns {Values}
 */
export function readValues(scope, selector = "[data-role]") {
  return Object.fromEntries(findControls(scope, selector).map((field) => [field.name, controlValue(field)]));
}

/**
 * Returns the value that a control had when the page was built.
 * @param {Control} field
 */
export function initialValue(field) {
  if (field instanceof HTMLSelectElement) return [...field.options].find((each) => each.defaultSelected)?.value ?? "";
  if (isCheckbox(field)) return field.defaultChecked ? "yes" : "no";
  return field.defaultValue;
}

/**
 * Whether any control differs from the built page: typed early, restored by the browser, or written.
 * @param {ParentNode} scope
 * @returns {boolean}
 */
export function isEdited(scope) {
  return findControls(scope, "[name]").some((field) => controlValue(field) !== initialValue(field));
}

/**
 * Sets controls to the given values.
 * @param {ParentNode} scope
 * @param {Values} values Names without a control are passed over.
 * @returns {boolean} Whether anything changed.
 */
export function writeValues(scope, values) {
  let changed = false;
  for (const [name, value] of Object.entries(values)) {
    const field = findControl(scope, name);
    if (!field || controlValue(field) === value) continue;
    if (field instanceof HTMLSelectElement) ensureOption(field, value);
    if (isCheckbox(field)) field.checked = ["yes", "true", "on", "1"].includes(value);
    else field.value = value;
    changed = true;
  }
  selectMatchingPresets(scope);
  return changed;
}

/**
 * Adds a hidden option if the menu lacks this value.
 * An old link may carry a choice that a host has since renamed, and Python needs it to report the mistake.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
function ensureOption(menu, value) {
  if ([...menu.options].some((option) => option.value === value)) return;
  menu.add(Object.assign(new Option(value, value), { hidden: true }));
}

/**
 * Sets a control's value and fires `input`, as typing would.
 * @param {Control} field
 * @param {string} value
 */
export function typeInto(field, value) {
  field.value = value;
  field.dispatchEvent(new CustomEvent("input", { bubbles: true }));
}

/**
 * Adds to a number field, within its range.
 * @param {HTMLInputElement} field
 * @param {number} by
 */
export function stepNumber(field, by) {
  const stepped = (Number(field.value) || 0) + by;
  typeInto(field, String(Math.min(Math.max(stepped, Number(field.dataset.low)), Number(field.dataset.high))));
}

/**
 * Keeps preset menus and their number fields in sync after an edit.
 * @param {ParentNode} scope
 * @param {Control} edited
 */
export function syncPresets(scope, edited) {
  const target = edited.dataset.for && findControl(edited.closest(".r-field") ?? scope, edited.dataset.for);
  if (target && edited.value) typeInto(target, edited.value);
  // A ruling may swap one ladder of presets for another, and a named level then keeps its name.
  const ladders = /** @type {HTMLSelectElement[]} */ (queryAll(scope, `[data-ruling="${CSS.escape(edited.name)}"]`));
  const level = ladders.find((ladder) => !ladder.hidden)?.selectedIndex;
  const next = ladders.find((ladder) => ladder.dataset.when === edited.value);
  if (next && level) writeValues(scope, { [next.dataset.for ?? ""]: next.options[level].value });
  selectMatchingPresets(scope);
}

/**
 * Selects the preset that matches each field's value, and hides menus that a ruling turns off.
 * @param {ParentNode} scope
 */
function selectMatchingPresets(scope) {
  for (const presets of /** @type {HTMLSelectElement[]} */ (queryAll(scope, ".r-presets"))) {
    const { for: name = "", ruling = "", when } = presets.dataset;
    presets.value = findControl(presets.closest(".r-field") ?? scope, name)?.value ?? "";
    if (presets.selectedIndex < 0) presets.selectedIndex = 0;
    const rulingControl = findControl(scope, ruling);
    if (rulingControl) presets.hidden = rulingControl.value !== when;
  }
}

/**
 * Puts each message at its field, and clears the other fields that `selector` matches.
 * @param {ParentNode} scope
 * @param {Values} errors
 * @returns {string[]} The messages that have no field.
 */
export function showErrors(scope, errors, selector = "[name]") {
  const unplacedErrors = new Map(Object.entries(errors));
  for (const field of findControls(scope, selector)) {
    const message = unplacedErrors.get(field.name);
    unplacedErrors.delete(field.name);
    setAttribute(field, "aria-invalid", message && "true");
    const slot = queryOne(field.closest(".r-field") ?? scope, ".r-error");
    if (slot.textContent !== (message ?? "")) slot.textContent = message ?? "";
  }
  return [...unplacedErrors.values()];
}
