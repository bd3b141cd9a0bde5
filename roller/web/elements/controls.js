/** Reads, fills and marks the controls that Python rendered. Values travel as typed; Python decides what they mean. */
import { all, one, setAttribute } from "../page/dom.js";

/**
 * @param {ParentNode} scope
 * @param {string} selector
 */
function controls(scope, selector) {
  return /** @type {Control[]} */ (all(scope, selector));
}

/**
 * @param {ParentNode} scope
 * @param {string} name
 * @returns {Control | null}
 */
export function control(scope, name) {
  return scope.querySelector(`[name="${CSS.escape(name)}"]`);
}

/**
 * @param {Control} field
 * @returns {field is HTMLInputElement & {type: "checkbox"}}
 */
function isCheckbox(field) {
  return field.type === "checkbox";
}

/** @param {Control} field */
export function valueIn(field) {
  if (isCheckbox(field)) return field.checked ? "yes" : "no";
  return field.value;
}

/**
 * @param {ParentNode} scope
 * @returns {Values}
 */
export function readValues(scope, selector = "[data-role]") {
  return Object.fromEntries(controls(scope, selector).map((field) => [field.name, valueIn(field)]));
}

/** @param {Control} field What it held when the page was built. */
export function builtValue(field) {
  if (field instanceof HTMLSelectElement) return [...field.options].find((each) => each.defaultSelected)?.value ?? "";
  if (isCheckbox(field)) return field.defaultChecked ? "yes" : "no";
  return field.defaultValue;
}

/**
 * @param {ParentNode} scope
 * @returns {boolean} Whether any input differs from the built page: typed early, restored by the browser, or written.
 */
export function isEdited(scope) {
  return controls(scope, "[name]").some((field) => valueIn(field) !== builtValue(field));
}

/**
 * @param {ParentNode} scope
 * @param {Values} values Names without a control are passed over.
 * @returns {boolean} Whether anything changed.
 */
export function writeValues(scope, values) {
  let changed = false;
  for (const [name, value] of Object.entries(values)) {
    const field = control(scope, name);
    if (!field || valueIn(field) === value) continue;
    if (field instanceof HTMLSelectElement) offer(field, value);
    if (isCheckbox(field)) field.checked = ["yes", "true", "on", "1"].includes(value);
    else field.value = value;
    changed = true;
  }
  matchPresets(scope);
  return changed;
}

/**
 * An old link may carry a choice that a host has since renamed. The menu holds it, so that Python can name the mistake.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
function offer(menu, value) {
  if ([...menu.options].some((option) => option.value === value)) return;
  menu.add(Object.assign(new Option(value, value), { hidden: true }));
}

/**
 * @param {Control} field
 * @param {string} value
 */
export function typeInto(field, value) {
  field.value = value;
  field.dispatchEvent(new CustomEvent("input", { bubbles: true }));
}

/**
 * @param {HTMLInputElement} field
 * @param {number} by
 */
export function step(field, by) {
  const stepped = (Number(field.value) || 0) + by;
  typeInto(field, String(Math.min(Math.max(stepped, Number(field.dataset.low)), Number(field.dataset.high))));
}

/**
 * Keeps presets and their numbers in step after an edit.
 * @param {ParentNode} scope
 * @param {Control} edited
 */
export function followPresets(scope, edited) {
  const target = edited.dataset.for && control(edited.closest(".r-field") ?? scope, edited.dataset.for);
  if (target && edited.value) typeInto(target, edited.value);
  // A ruling may swap one ladder of presets for another, and a named level then keeps its name.
  const ladders = /** @type {HTMLSelectElement[]} */ (all(scope, `[data-ruling="${CSS.escape(edited.name)}"]`));
  const level = ladders.find((ladder) => !ladder.hidden)?.selectedIndex;
  const next = ladders.find((ladder) => ladder.dataset.when === edited.value);
  if (next && level) writeValues(scope, { [next.dataset.for ?? ""]: next.options[level].value });
  matchPresets(scope);
}

/** @param {ParentNode} scope */
function matchPresets(scope) {
  for (const presets of /** @type {HTMLSelectElement[]} */ (all(scope, ".r-presets"))) {
    const { for: name = "", ruling = "", when } = presets.dataset;
    presets.value = control(presets.closest(".r-field") ?? scope, name)?.value ?? "";
    if (presets.selectedIndex < 0) presets.selectedIndex = 0;
    const decider = control(scope, ruling);
    if (decider) presets.hidden = decider.value !== when;
  }
}

/**
 * Puts each message at its field, and clears the other fields that `selector` matches.
 * @param {ParentNode} scope
 * @param {Values} errors
 * @returns {string[]} The messages that have no field.
 */
export function showErrors(scope, errors, selector = "[name]") {
  const homeless = new Map(Object.entries(errors));
  for (const field of controls(scope, selector)) {
    const message = homeless.get(field.name);
    homeless.delete(field.name);
    setAttribute(field, "aria-invalid", message && "true");
    const slot = one(field.closest(".r-field") ?? scope, ".r-error");
    if (slot.textContent !== (message ?? "")) slot.textContent = message ?? "";
  }
  return [...homeless.values()];
}
