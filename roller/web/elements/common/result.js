/** The area where a roll is shown. It also handles a roll that waits for a choice or for another real die. */

import { createElement, queryAll, queryOne, setAttribute, withScrollAnchor } from "../../page/dom.js";
import { isSecret, markSecret } from "../../page/secrets.js";
import { callPython } from "../../runtime/python.js";
import { site } from "../../runtime/site.js";
import { rollTable } from "../../runtime/tables.js";
import { addToLog } from "../../storage/records.js";
import { findControl, showErrors } from "./controls.js";

/** @typedef {PythonRequest<"roll" | "table" | "change">} RollRequest */
/** @typedef {Reply<"roll"> & Reply<"table"> & Reply<"change">} RollResponse */

/** @typedef {{request: RollRequest, reply: RollResponse}} DisplayedRoll */

export class Result {
  /** @type {RollRequest} */
  #request = { op: "roll" };
  /** Goes up with each request and each `clear`, so that a late reply can tell that it is out of date. */
  #requestCount = 0;
  /** @type {RollResponse["waiting"]} What the roll on screen is waiting for, if it is not finished. */
  waiting;
  /** @type {DisplayedRoll | undefined} The roll that is on screen, finished or not. */
  displayed;

  /**
   * @param {import("./python-element.js").PythonElement} owner
   * @param {object} [options]
   * @param {(request: RollRequest) => Promise<RollResponse | null>} [options.send]
   * @param {(reply: RollResponse) => void} [options.onShown]
   * @param {string} [options.fields] The controls that a reply marks as wrong, or clears.
   */
  constructor(owner, { send, onShown, fields } = {}) {
    this.owner = owner;
    this.element = queryOne(owner, ".r-result");
    this.send = send ?? sendRoll;
    this.onShown = onShown;
    this.fields = fields ?? '[data-role]:not([id^="sheet:"]), [name="faces"]';
  }

  /** @returns {import("./python-element.js").Actions} */
  get actions() {
    return {
      answer: (button) => {
        const answers = [...(this.#request.answers ?? []), Number(button.dataset.answer)];
        return this.run({ ...this.#request, answers });
      },
      "next-die": () => {
        const next = /** @type {HTMLInputElement} */ (queryOne(this.element, ".r-next")).value.trim();
        const faces = [this.#request.faces, next].filter(Boolean).join(", ");
        const field = findControl(this.owner, "faces");
        if (field?.value) field.value = faces;
        return this.run({ ...this.#request, faces });
      },
      move: ({ dataset: { move } }) =>
        this.#request.op === "change" && this.run({ ...this.#request, move, faces: "", answers: [], seed: null }),
    };
  }

  /**
   * Sends a roll, logs it and shows the reply.
   * @param {RollRequest} request
   */
  async run(request) {
    const requestNumber = ++this.#requestCount;
    this.element.ariaBusy = "true";
    for (const option of queryAll(this.element, "button")) delete option.dataset.action; // a question has one answer
    // Asked first, since the reader may leave the page meanwhile. The area's own mark is that of its last result.
    const isFromSecret = isSecret(this.element.parentElement ?? this.owner);
    const reply = await this.send(request);
    if (!reply) return;
    if (reply.entry && request.op !== "change") {
      addToLog(isFromSecret || reachedSecret(reply) ? { ...reply.entry, secret: true } : reply.entry);
    }
    if (requestNumber !== this.#requestCount && request.op !== "change") return; // a change is stored by now, and has to be seen
    this.#request = { ...request, seed: reply.seed };
    this.show(reply);
    const invalid = reply.errors && this.owner.querySelector("[aria-invalid]");
    (invalid?.closest(".r-field") ?? this.element).scrollIntoView({ block: "nearest" });
  }

  /**
   * Shows a roll that began earlier, perhaps before a reload.
   * @param {RollRequest} request
   * @param {RollResponse} reply
   */
  resume(request, reply) {
    this.#request = { ...request, seed: reply.seed };
    this.waiting = reply.waiting;
    this.#render(reply);
  }

  /** Clears the result and any question, and ignores any reply that is still to come. */
  clear() {
    this.#requestCount += 1;
    this.waiting = undefined;
    this.#render({});
  }

  /**
   * Updates the result after an input changes.
   * A finished result is cleared. A waiting roll keeps its dice and asks again with the new inputs. An edit never
   * finishes a roll, since it may be half typed.
   * @param {Partial<RollRequest>} changes What is now different in the request.
   * @returns {Promise<{request: RollRequest, reply: RollResponse} | void>} The roll, if it is still waiting.
   */
  async revise(changes) {
    if (!this.waiting) return this.clear();
    const requestNumber = ++this.#requestCount;
    this.#request = /** @type {RollRequest} */ ({ ...this.#request, ...changes });
    const reply = await /** @type {Promise<RollResponse | null>} */ (sendRoll(this.#request, this.element));
    if (!reply || requestNumber !== this.#requestCount) return;
    if (!reply.waiting && !reply.errors) return this.clear();
    const typed = /** @type {HTMLInputElement | null} */ (this.element.querySelector(".r-next"))?.value;
    this.waiting = reply.waiting ?? this.waiting;
    this.#render(reply);
    if (typed) this.element.querySelector(".r-next")?.setAttribute("value", typed);
    if (reply.waiting) return { request: this.#request, reply };
  }

  /**
   * Focuses the open question, and returns whether there is one. A new roll now would be a free reroll.
   * @returns {boolean}
   */
  focusOpenQuestion() {
    const option = this.waiting === "answer" && this.element.querySelector("button");
    if (option) option.focus();
    return Boolean(option);
  }

  /**
   * Shows a reply, and marks the fields that it rejects.
   * @param {RollResponse | null} reply
   */
  show(reply) {
    if (!reply) return;
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    const unplacedErrors = showErrors(this.owner, reply.errors ?? {}, this.fields);
    this.waiting = reply.waiting;
    this.#render(reply, unplacedErrors);
    if (reply.waiting) {
      queryOne(element, "input, button").focus({ preventScroll: true });
    } else if (hadFocus) {
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
  }

  /**
   * Renders a reply into the result area.
   * @param {RollResponse} reply
   * @param {string[]} unplacedErrors The errors that belong to no field.
   */
  #render(reply, unplacedErrors = Object.values(reply.errors ?? {})) {
    const { element } = this;
    this.displayed = reply.html && !reply.errors ? { request: this.#request, reply } : undefined;
    const summary = unplacedErrors.length ? unplacedErrors : ["Check the marked field."];
    withScrollAnchor(this.owner, () => {
      if (reply.errors)
        element.replaceChildren(...summary.map((text) => createElement("span", { className: "r-error" }, text)));
      else element.innerHTML = reply.html ?? "";
    });
    markSecret(element, reachedSecret(reply)); // the result may have dice of its own to tap
    setAttribute(element, "data-outcome", reply.outcome);
    setAttribute(element, "data-value", reply.value);
    element.ariaBusy = this.owner.hasAttribute("data-tapped") ? "true" : null;
    this.onShown?.(reply);
  }
}

/**
 * Whether a roll used a table that players cannot read. A handout's tables are no secret to a player who has it.
 * @param {RollResponse} reply
 */
const reachedSecret = (reply) => site.isGmEdition && Boolean(reply.secret);

/**
 * Sends a roll request to Python, fetching tables first if it needs them.
 * @param {RollRequest} request
 * @param {Element} [key]
 * @returns {Promise<RollResponse | null>}
 */
export function sendRoll(request, key) {
  return request.op === "table" ? rollTable(request) : callPython(request, key);
}
