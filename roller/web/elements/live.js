/** The base of every element that talks to Python: its state, its clicks and its keys. */

import { MountedElement, make, makeButton, one } from "../page/dom.js";
import { retry, start, status, watch } from "../runtime/python.js";
import { control, followPresets, step, typeInto } from "./controls.js";
import { whenReady } from "./taps.js";

/** @typedef {Record<string, (button: HTMLElement) => unknown>} Actions */

export class LiveElement extends MountedElement {
  /** @returns {Actions} What each `data-action` does. While Python loads, the last such tap waits for it. */
  get actions() {
    return {};
  }

  /** @returns {Actions} Those that need no Python, and so never wait. */
  get instantActions() {
    return {};
  }

  mount() {}

  /** @param {Control} _field */
  edited(_field) {}

  /** @param {Control} _field The one in which Enter was pressed. */
  submitted(_field) {}

  connectedCallback() {
    this.#listen("click", (target) => this.#clicked(target));
    this.#listen("input", (target) => {
      followPresets(this, /** @type {Control} */ (target));
      if (target.hasAttribute("name")) this.edited(/** @type {Control} */ (target));
    });
    this.#listen("keydown", (target, event) => {
      if (target instanceof HTMLInputElement) this.#pressed(target, /** @type {KeyboardEvent} */ (event));
    });
    start();
    watch(() => this.#showState(), this.signal);
    this.mount();
  }

  /**
   * Events inside a nested element are that element's own.
   * @param {string} type
   * @param {(target: HTMLElement, event: Event) => void} handle
   */
  #listen(type, handle) {
    /** @param {Event} event */
    const listener = (event) => {
      const target = /** @type {HTMLElement} */ (event.target);
      if (target.closest("[data-state]") === this) handle(target, event);
    };
    this.addEventListener(type, listener, { signal: this.signal });
  }

  /** @param {HTMLElement} target */
  #clicked(target) {
    const button = target.closest("button");
    const action = button?.dataset.action;
    if (!button || !action) return;
    const field = button.parentElement?.querySelector("input");
    if (action === "step" && field) step(field, Number(button.dataset.by));
    else if (action === "clear-faces" && field) typeInto(field, "");
    else if (action in this.instantActions) this.instantActions[action](button);
    else if (action in this.actions) whenReady(this, () => this.actions[action](button));
  }

  /**
   * @param {HTMLInputElement} field
   * @param {KeyboardEvent} event
   */
  #pressed(field, event) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (by && field.dataset.low) step(field, by);
    else if (event.key !== "Enter" || event.isComposing) return;
    else if (!event.repeat) whenReady(this, () => this.#entered(field));
    event.preventDefault();
  }

  /** @param {HTMLInputElement} field */
  #entered(field) {
    if (field.matches(".r-next")) this.actions["next-die"](field);
    else this.submitted(field);
  }

  /** The typed dice, if this element has a field for them. */
  get faces() {
    return control(this, "faces")?.value ?? "";
  }

  #showState() {
    const slot = one(this, ".r-state");
    if (this.dataset.state !== status.state) {
      this.dataset.state = status.state;
      slot.replaceChildren();
      if (status.state === "loading") {
        slot.append(make("progress", { ariaLabel: "Loading the calculator" }), make("span", {}, "Loading…"));
      } else if (status.state === "failed") {
        slot.append(make("span", { role: "alert" }, status.problem), makeButton("Try again", retry));
      }
    }
    slot.querySelector("progress")?.setAttribute("value", String(status.progress));
  }
}
