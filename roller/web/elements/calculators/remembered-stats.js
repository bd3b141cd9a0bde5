/** Remembers a player's own stats for one calculator on this device. Only values that Python accepts are saved. */

import { root } from "../../runtime/site.js";
import { controlValue, findControl, initialValue, readValues, writeValues } from "../common/controls.js";
import { getSavedValues, updateSavedValues } from "./saved-values.js";

export class RememberedStats {
  /** @type {Set<string>} What the player has edited. A link's or an example's numbers are not theirs. */
  #edited = new Set();
  /** @type {Values} What was filled in from memory, until Python has seen it. */
  #unchecked = {};
  /**
   * The valid values from before the current field got the focus.
   * @type {Values}
   */
  #before = {};

  /** @param {import("../common/python-element.js").PythonElement} calculator */
  constructor(calculator) {
    this.calculator = calculator;
    this.place = `${location.pathname.slice(root.pathname.length)}#${calculator.id}`;
    this.key = calculator.closest("roller-workbench") ? "" : (calculator.getAttribute("mechanic") ?? this.place);
    /** What the page sets, such as a monster's stat, is not the player's. */
    this.preset = calculator.querySelector("[data-preset]")?.getAttribute("data-preset")?.split(" ") ?? [];
    calculator.addEventListener("focusin", () => {
      this.#before = readValues(calculator, '[data-role="own"]:not([aria-invalid])');
    });
  }

  /**
   * Returns the saved values. A rule that has since gained a name still finds those saved under its page position.
   * @returns {Values}
   */
  read() {
    const saved = this.key ? { ...getSavedValues(this.place), ...getSavedValues(this.key) } : {};
    for (const name of this.preset) delete saved[name];
    return saved;
  }

  /** Returns the saved values to fill in, and notes that Python has yet to check them. */
  load() {
    this.#unchecked = this.read();
    return this.#unchecked;
  }

  /**
   * Records that the player changed a field.
   * @param {Control} field
   */
  edited(field) {
    if (field.dataset.role !== "own" || this.preset.includes(field.name)) return;
    this.#edited.add(field.name);
    delete this.#unchecked[field.name];
  }

  /** Stops treating the values on screen as the player's, as when an example fills them in. */
  forgetEdits() {
    this.#edited.clear();
    this.#unchecked = {};
  }

  /**
   * Saves the accepted values, given Python's errors for the inputs on screen.
   * @param {Values | undefined} errors
   * @returns {boolean} Whether a remembered value no longer fits, and has given way to the page's own.
   */
  applyValidation(errors = {}) {
    const invalidNames = Object.keys(errors).filter(Boolean);
    const recalled = this.#fields(Object.keys(this.#unchecked)).filter(
      (field) => controlValue(field) === this.#unchecked[field.name] && controlValue(field) !== initialValue(field),
    );
    const named = recalled.filter((field) => invalidNames.includes(field.name));
    // An error may name another field than the one that caused it. With no edits yet, the loaded values are the cause.
    const suspectAll = !named.length && invalidNames.length > 0 && !this.#edited.size;
    const rejected = suspectAll ? recalled : named;
    if (rejected.length) return writeValues(this.calculator, valuesOf(rejected, initialValue));
    this.#unchecked = {};
    if (this.key && this.#edited.size) this.#save(invalidNames);
    return false;
  }

  /**
   * Saves the edited values. Typing an invalid 150 passes through a valid 15, which must not stay saved.
   * @param {string[]} invalidNames
   */
  #save(invalidNames) {
    const saved = getSavedValues(this.key);
    for (const field of this.#fields([...this.#edited])) {
      const [{ name }, value] = [field, controlValue(field)];
      if (!invalidNames.includes(name)) saved[name] = value;
      else if (value.startsWith(saved[name])) saved[name] = this.#before[name] ?? initialValue(field);
    }
    updateSavedValues(this.key, saved);
  }

  /**
   * Finds the controls with these names.
   * @param {string[]} names
   */
  #fields(names) {
    return names.flatMap((name) => findControl(this.calculator, name) ?? []);
  }
}

/**
 * Maps each control's name to what `read` gives for it.
 * @param {Control[]} fields
 * @param {(field: Control) => string} read
 */
function valuesOf(fields, read) {
  return Object.fromEntries(fields.map((field) => [field.name, read(field)]));
}
