/** Nothing that counts stays folded away: a calculator's field that is set or wrong moves up beside the main ones. */

import { all } from "../page/dom.js";
import { builtValue, valueIn } from "./controls.js";

export class Folding {
  /** @type {Map<HTMLElement, Comment>} Each folded field, and a marker of its place in the fold. */
  #places = new Map();

  /** @param {import("./live.js").LiveElement} calculator */
  constructor(calculator) {
    this.calculator = calculator;
    this.main = calculator.querySelector(".r-main");
    this.fold = /** @type {HTMLDetailsElement | null} */ (calculator.querySelector(".r-more"));
    for (const field of all(calculator, ".r-more .r-field:not([data-tool] *)")) {
      const place = new Comment();
      field.before(place);
      this.#places.set(field, place);
    }
    this.fold?.addEventListener("toggle", () => this.fold?.open || this.arrange());
  }

  /** Brings out what is set, and puts back what no longer is. Not for use while the reader is typing. */
  arrange() {
    for (const [field, place] of this.#places) {
      const control = /** @type {Control} */ (field.querySelector("[name]"));
      if (valueIn(control) !== builtValue(control) || control.ariaInvalid) this.#bringOut(field);
      else if (place.nextSibling !== field) place.after(field);
    }
  }

  /** A mistake may lie between two fields, so the one that its message names comes out too. */
  showMistakes() {
    if (this.fold?.open) return;
    const messages = all(this.calculator, ".r-error").map((each) => each.textContent?.toLowerCase() ?? "");
    for (const field of this.#places.keys()) {
      const label = field.querySelector("label")?.textContent?.toLowerCase() ?? "";
      const isNamed = messages.some((message) => ` ${message.replace(/[.,:]/g, " ")} `.includes(` ${label} `));
      if (isNamed || field.querySelector("[aria-invalid]")) this.#bringOut(field);
    }
  }

  /** @param {HTMLElement} field */
  #bringOut(field) {
    if (field.parentElement !== this.main) this.main?.append(field);
  }
}
