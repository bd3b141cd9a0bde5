/** A player's own stats in one calculator, remembered on this device. Only values that Python accepts are kept. */

import { root } from "../runtime/site.js";
import { prefer, preference } from "../storage/records.js";
import { builtValue, control, readValues, valueIn, writeValues } from "./controls.js";

export class OwnStats {
  /** @type {Set<string>} What the player has edited. A link's or an example's numbers are not theirs. */
  #edited = new Set();
  /** @type {Values} What was filled in from memory, until Python has seen it. */
  #unchecked = {};
  /** @type {Values} What the field in use held before this spell of typing. */
  #before = {};

  /** @param {import("./live.js").LiveElement} calculator */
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

  /** @returns {Values} A rule that has gained a name still finds what was kept under its place on the page. */
  recall() {
    if (this.key) this.#unchecked = { ...preference(this.place), ...preference(this.key) };
    for (const name of this.preset) delete this.#unchecked[name];
    return this.#unchecked;
  }

  /** @param {Control} field */
  edited(field) {
    if (field.dataset.role !== "own" || this.preset.includes(field.name)) return;
    this.#edited.add(field.name);
    delete this.#unchecked[field.name];
  }

  /** The numbers on screen are somebody else's from here on. */
  disown() {
    this.#edited.clear();
    this.#unchecked = {};
  }

  /**
   * Call this with Python's answer to the inputs on screen.
   * @param {Values | undefined} errors
   * @returns {boolean} Whether a remembered value no longer fits, and has given way to the page's own.
   */
  checked(errors = {}) {
    const blamed = Object.keys(errors).filter(Boolean);
    const recalled = this.#fields(Object.keys(this.#unchecked)).filter(
      (field) => valueIn(field) === this.#unchecked[field.name] && valueIn(field) !== builtValue(field),
    );
    const named = recalled.filter((field) => blamed.includes(field.name));
    const unfit = named.length ? named : blamed.length && !this.#edited.size ? recalled : [];
    if (unfit.length) return writeValues(this.calculator, valuesOf(unfit, builtValue));
    this.#unchecked = {};
    if (this.key && this.#edited.size) this.#keep(blamed);
    return false;
  }

  /** @param {string[]} blamed On the way to a refused 150 there was an accepted 15, which is not to stay. */
  #keep(blamed) {
    const kept = preference(this.key);
    for (const field of this.#fields([...this.#edited])) {
      const [{ name }, value] = [field, valueIn(field)];
      if (!blamed.includes(name)) kept[name] = value;
      else if (value.startsWith(kept[name])) kept[name] = this.#before[name] ?? builtValue(field);
    }
    prefer(this.key, kept);
  }

  /** @param {string[]} names */
  #fields(names) {
    return names.flatMap((name) => control(this.calculator, name) ?? []);
  }
}

/**
 * @param {Control[]} fields
 * @param {(field: Control) => string} read
 */
function valuesOf(fields, read) {
  return Object.fromEntries(fields.map((field) => [field.name, read(field)]));
}
