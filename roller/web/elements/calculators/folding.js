/** Moves a calculator's optional fields out of their collapsed section while they are changed or invalid. */

import { queryAll } from "../../page/dom.js";
import { controlValue, initialValue } from "../common/controls.js";

export class Folding {
  /** @type {Map<HTMLElement, Comment>} Each folded field, and a marker of its place in the fold. */
  #placeholders = new Map();

  /** @param {import("../common/python-element.js").PythonElement} calculator */
  constructor(calculator) {
    this.calculator = calculator;
    this.main = calculator.querySelector(".r-main");
    this.fold = /** @type {HTMLDetailsElement | null} */ (calculator.querySelector(".r-more"));
    for (const field of queryAll(calculator, ".r-more .r-field:not([data-tool] *)")) {
      const place = new Comment();
      field.before(place);
      this.#placeholders.set(field, place);
    }
    this.fold?.addEventListener("toggle", () => {
      if (!this.fold?.open) this.arrange();
    });
  }

  /** Moves changed fields out of the collapsed section, and unchanged ones back. Do not call it during typing. */
  arrange() {
    for (const [field, place] of this.#placeholders) {
      const control = /** @type {Control} */ (field.querySelector("[name]"));
      if (controlValue(control) !== initialValue(control) || control.ariaInvalid) this.#moveToMain(field);
      else if (place.nextSibling !== field) place.after(field);
    }
  }

  /** Moves out the invalid fields, and any field that an error message names. */
  showInvalidFields() {
    if (this.fold?.open) return;
    const messages = queryAll(this.calculator, ".r-error").map((each) => each.textContent?.toLowerCase() ?? "");
    for (const field of this.#placeholders.keys()) {
      const label = field.querySelector("label")?.textContent?.toLowerCase() ?? "";
      const isNamed = messages.some((message) => ` ${message.replace(/[.,:]/g, " ")} `.includes(` ${label} `));
      if (isNamed || field.querySelector("[aria-invalid]")) this.#moveToMain(field);
    }
  }

  /**
   * Moves a field next to the main ones.
   * @param {HTMLElement} field
   */
  #moveToMain(field) {
    if (field.parentElement !== this.main) this.main?.append(field);
  }
}
