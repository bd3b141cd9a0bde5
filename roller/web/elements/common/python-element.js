/** The base class of elements that call Python. It shows the loading state and dispatches clicks and keys. */

import { createButton, createElement, MountedElement, queryOne } from "../../page/dom.js";
import { callPython, retryPython, startPython, status, watchStatus } from "../../runtime/python.js";
import { findControl, stepNumber, syncPresets, typeInto } from "./controls.js";
import { whenReady } from "./taps.js";

/** @typedef {Record<string, (button: HTMLElement) => unknown>} Actions */

export class PythonElement extends MountedElement {
  /**
   * The handler of each `data-action`. While Python loads, the latest tap waits for it.
   * @returns {Actions}
   */
  get actions() {
    return {};
  }

  /**
   * The handlers that need no Python, and so never wait.
   * @returns {Actions}
   */
  get instantActions() {
    return {};
  }

  /** Sets the element up once it is in the page. Subclasses override it. */
  mount() {}

  /**
   * Called when a named control changes.
   * @param {Control} _field
   */
  edited(_field) {}

  /**
   * Called when Enter is pressed in a field.
   * @param {Control} _field
   */
  submitted(_field) {}

  connectedCallback() {
    this.#listen("click", (target) => this.#onClick(target));
    this.#listen("input", (target) => {
      syncPresets(this, /** @type {Control} */ (target));
      if (target.hasAttribute("name")) this.edited(/** @type {Control} */ (target));
    });
    this.#listen("keydown", (target, event) => {
      if (target instanceof HTMLInputElement) this.#onKeyDown(target, /** @type {KeyboardEvent} */ (event));
    });
    startPython();
    watchStatus(() => this.#showState(), this.signal);
    this.mount();
  }

  /**
   * Listens for an event, ignoring those inside a nested PythonElement.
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

  /**
   * Runs the action of the clicked button.
   * @param {HTMLElement} target
   */
  #onClick(target) {
    const button = target.closest("button");
    const action = button?.dataset.action;
    if (!button || !action) return;
    const field = button.parentElement?.querySelector("input");
    if (action === "step" && field) stepNumber(field, Number(button.dataset.by));
    else if (action === "clear-faces" && field) typeInto(field, "");
    else if (action in this.instantActions) this.instantActions[action](button);
    else if (action in this.actions) whenReady(this, () => this.actions[action](button));
  }

  /**
   * Steps a number on the arrow keys, and submits on Enter.
   * @param {HTMLInputElement} field
   * @param {KeyboardEvent} event
   */
  #onKeyDown(field, event) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (by && field.dataset.low) stepNumber(field, by);
    else if (event.key !== "Enter" || event.isComposing) return;
    else if (!event.repeat) whenReady(this, () => this.#onEnter(field));
    event.preventDefault();
  }

  /**
   * Submits the next real die, or else the field.
   * @param {HTMLInputElement} field
   */
  #onEnter(field) {
    if (field.matches(".r-next")) this.actions["next-die"](field);
    else this.submitted(field);
  }

  /**
   * Sends a request, and marks the outputs as busy until it is answered. The styles show that only after a moment.
   * @template {PythonRequest} Request
   * @param {Element[]} outputs
   * @param {Request} request
   * @param {Element} key A newer request with the same key replaces this one, which then returns null.
   */
  async askFor(outputs, request, key = this) {
    for (const output of outputs) output.ariaBusy = "true";
    const reply = await callPython(request, key);
    if (reply) for (const output of outputs) output.ariaBusy = null;
    return reply;
  }

  /** The typed dice, if this element has a field for them. */
  get faces() {
    return findControl(this, "faces")?.value ?? "";
  }

  #showState() {
    const slot = queryOne(this, ".r-state");
    if (this.dataset.state !== status.state) {
      this.dataset.state = status.state;
      slot.replaceChildren();
      if (status.state === "loading") {
        slot.append(
          createElement("progress", { ariaLabel: "Loading the calculator" }),
          createElement("span", {}, "Loading…"),
        );
      } else if (status.state === "failed") {
        slot.append(createElement("span", { role: "alert" }, status.problem), createButton("Try again", retryPython));
      }
    }
    slot.querySelector("progress")?.setAttribute("value", String(status.progress));
  }
}
