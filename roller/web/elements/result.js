/** The place where a roll is shown, and the exchange that leads to it: a choice, or another die. */

import { all, keepingInPlace, make, one, setAttribute } from "../page/dom.js";
import { ask } from "../runtime/python.js";
import { rollTable } from "../runtime/tables.js";
import { addToLog } from "../storage/records.js";
import { control, showErrors } from "./controls.js";

/** @typedef {Ask<"roll" | "table" | "change">} Rolling */
/** @typedef {Reply<"roll"> & Reply<"table"> & Reply<"change">} Rolled */

/** @typedef {{request: Rolling, reply: Rolled}} Shown */

export class Result {
  /** @type {Rolling} */
  #request = { op: "roll" };
  /** Goes up with each request and each `clear`, so that a late reply can tell that it is out of date. */
  #turn = 0;
  /** @type {Rolled["waiting"]} What the roll on show is waiting for, if it is not finished. */
  waiting;
  /** @type {Shown | undefined} The roll that is on show, finished or not. */
  onShow;

  /**
   * @param {import("./live.js").LiveElement} owner
   * @param {object} [options]
   * @param {(request: Rolling) => Promise<Rolled | null>} [options.send]
   * @param {(reply: Rolled) => void} [options.shown]
   * @param {string} [options.fields] The controls that a reply marks as wrong, or clears.
   */
  constructor(owner, { send, shown, fields } = {}) {
    this.owner = owner;
    this.element = one(owner, ".r-result");
    this.send = send ?? roll;
    this.shown = shown;
    this.fields = fields ?? '[data-role]:not([id^="sheet:"]), [name="faces"]';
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
        const faces = [this.#request.faces, next].filter(Boolean).join(", ");
        const field = control(this.owner, "faces");
        if (field?.value) field.value = faces;
        return this.run({ ...this.#request, faces });
      },
      move: ({ dataset: { move } }) =>
        this.#request.op === "change" && this.run({ ...this.#request, move, faces: "", answers: [], seed: null }),
    };
  }

  /** @param {Rolling} request */
  async run(request) {
    const turn = ++this.#turn;
    this.element.ariaBusy = "true";
    for (const option of all(this.element, "button")) delete option.dataset.action; // a question has one answer
    const reply = await this.send(request);
    if (!reply) return;
    if (reply.entry && request.op !== "change") addToLog(reply.entry);
    if (turn !== this.#turn && request.op !== "change") return; // a change is stored by now, and has to be seen
    this.#request = { ...request, seed: reply.seed };
    this.show(reply);
    const wrong = reply.errors && this.owner.querySelector("[aria-invalid]");
    (wrong?.closest(".r-field") ?? this.element).scrollIntoView({ block: "nearest" });
  }

  /**
   * Takes up a roll that began earlier, perhaps before a reload.
   * @param {Rolling} request
   * @param {Rolled} reply
   */
  resume(request, reply) {
    this.#request = { ...request, seed: reply.seed };
    this.waiting = reply.waiting;
    this.#draw(reply);
  }

  /** Takes the result away, with any question and any reply that is on its way. */
  clear() {
    this.#turn += 1;
    this.waiting = undefined;
    this.#draw({});
  }

  /**
   * Call this when an input changes. A finished result goes. A roll that is waiting keeps its dice and asks again under
   * the new inputs. An edit never finishes a roll, since it may be half typed.
   * @param {Partial<Rolling>} changes What is now different in the request.
   * @returns {Promise<{request: Rolling, reply: Rolled} | void>} The roll, if it is still waiting.
   */
  async revise(changes) {
    if (!this.waiting) return this.clear();
    const turn = ++this.#turn;
    this.#request = /** @type {Rolling} */ ({ ...this.#request, ...changes });
    const reply = await /** @type {Promise<Rolled | null>} */ (roll(this.#request, this.element));
    if (!reply || turn !== this.#turn) return;
    if (!reply.waiting && !reply.errors) return this.clear();
    const typed = /** @type {HTMLInputElement | null} */ (this.element.querySelector(".r-next"))?.value;
    this.waiting = reply.waiting ?? this.waiting;
    this.#draw(reply);
    if (typed) this.element.querySelector(".r-next")?.setAttribute("value", typed);
    if (reply.waiting) return { request: this.#request, reply };
  }

  /** @returns {boolean} Whether a choice is open, and if so goes to it. A new roll now would be a free reroll. */
  insist() {
    const option = this.waiting === "answer" && this.element.querySelector("button");
    if (option) option.focus();
    return Boolean(option);
  }

  /** @param {Rolled | null} reply */
  show(reply) {
    if (!reply) return;
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    const homeless = showErrors(this.owner, reply.errors ?? {}, this.fields);
    this.waiting = reply.waiting;
    this.#draw(reply, homeless);
    if (reply.waiting) {
      one(element, "input, button").focus({ preventScroll: true });
    } else if (hadFocus) {
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
  }

  /**
   * @param {Rolled} reply
   * @param {string[]} homeless The messages that stand at no field.
   */
  #draw(reply, homeless = Object.values(reply.errors ?? {})) {
    const { element } = this;
    this.onShow = reply.html && !reply.errors ? { request: this.#request, reply } : undefined;
    const summary = homeless.length ? homeless : ["Check the marked field."];
    keepingInPlace(this.owner, () => {
      if (reply.errors) element.replaceChildren(...summary.map((text) => make("span", { className: "r-error" }, text)));
      else element.innerHTML = reply.html ?? "";
    });
    setAttribute(element, "data-outcome", reply.outcome);
    setAttribute(element, "data-value", reply.value);
    element.ariaBusy = this.owner.hasAttribute("data-tapped") ? "true" : null;
    this.shown?.(reply);
  }
}

/**
 * @param {Rolling} request
 * @param {Element} [key]
 * @returns {Promise<Rolled | null>}
 */
export function roll(request, key) {
  return request.op === "table" ? rollTable(request) : ask(request, key);
}
