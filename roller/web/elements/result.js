/** The place where a roll is shown, and the exchange that leads to it: a choice, another die, an undo. */

import { all, make, one, setAttribute } from "../page/dom.js";
import { ask, status } from "../runtime/python.js";
import { change, undo } from "../storage/characters.js";
import { addToLog } from "../storage/records.js";
import { control, showErrors } from "./controls.js";

/** @typedef {Ask<"roll" | "change">} Rolling */
/** @typedef {Reply<"roll"> & Reply<"change">} Rolled */

export class Result {
  /** @type {Rolling} */
  #request = { op: "roll" };

  /**
   * @param {import("./live.js").LiveElement} owner
   * @param {object} [options]
   * @param {(request: Rolling) => Promise<Rolled | null>} [options.send]
   * @param {(reply: Rolled) => void} [options.shown]
   */
  constructor(owner, { send, shown } = {}) {
    this.owner = owner;
    this.element = one(owner, ".r-result");
    // Impatient taps during loading make one roll, not several.
    this.send =
      send ?? ((request) => (request.op === "change" ? change(request) : ask(request, this.#keyWhileLoading())));
    this.shown = shown;
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      answer: (button) => {
        const answers = [...(this.#request.answers ?? []), Number(button.dataset.answer)];
        return this.run({ ...this.#request, answers });
      },
      "next-die": () => {
        const next = /** @type {HTMLInputElement} */ (one(this.element, ".r-next")).value.trim();
        const faces = [this.owner.faces, next].filter(Boolean).join(", ");
        const field = control(this.owner, "faces");
        if (field) field.value = faces;
        return this.run({ ...this.#request, faces });
      },
      move: ({ dataset: { move } }) =>
        this.#request.op === "change" && this.run({ ...this.#request, move, faces: "", answers: [], seed: null }),
      undo: async (button) => this.show(await undo(button.dataset.entry ?? "")),
    };
  }

  /** @param {Rolling} request */
  async run(request) {
    this.element.ariaBusy = "true";
    for (const option of all(this.element, "button")) delete option.dataset.action; // a double tap acts once
    const reply = await this.send(request);
    if (!reply) return;
    this.#request = { ...request, seed: reply.seed };
    if (reply.entry && request.op !== "change") addToLog(reply.entry);
    this.show(reply);
    const wrong = reply.errors && this.owner.querySelector("[aria-invalid]");
    (wrong?.closest(".r-field") ?? this.element).scrollIntoView({ block: "nearest" });
  }

  /** @param {Rolled | null} reply */
  show(reply) {
    if (!reply) return;
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    const errors = reply.errors ?? {};
    const homeless = showErrors(this.owner, errors, '[data-role]:not([id^="sheet:"]), [name="faces"]');
    if (reply.errors) {
      const summary = homeless.length ? homeless : ["Check the marked field, then try again."];
      element.replaceChildren(...summary.map((message) => make("span", { className: "r-error" }, message)));
    } else {
      element.innerHTML = reply.html ?? "";
    }
    setAttribute(element, "data-outcome", reply.outcome);
    setAttribute(element, "data-value", reply.value);
    element.ariaBusy = null;
    this.shown?.(reply);
    if (reply.waiting) {
      one(element, "input, button").focus({ preventScroll: true });
    } else if (hadFocus) {
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
  }

  #keyWhileLoading() {
    return status.state === "ready" ? undefined : this.element;
  }
}
