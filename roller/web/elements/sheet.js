/** <roller-sheet>: a play page. It adds to what it shares with the GM's screen one chosen character, and its moves. */

import { make, one } from "../page/dom.js";
import { copy, pageUrl } from "../page/sharing.js";
import { onChange } from "../storage/store.js";
import { plainCharacter } from "./plain-character.js";
import { control } from "./controls.js";
import { morph } from "./morph.js";
import { PlayElement } from "./play.js";
import { fragment } from "./play-links.js";

const ANSWER_FIRST = "The dice are already thrown. Answer this first.";

export class Sheet extends PlayElement {
  /** The character on show. Empty while that is the sample, which is not stored until it is used. */
  #selected = "";
  /** @type {CharacterRecord | undefined} */
  #sample;
  /** The buttons of the moves that may follow the last one. */
  #offers = "";

  get subject() {
    return { id: this.#selected };
  }

  get view() {
    const rules = JSON.parse(this.dataset.rules ?? "{}");
    return { op: /** @type {const} */ ("sheet"), selected: this.#selected, offers: this.#openOffers, rules };
  }

  mount() {
    this.#selected = this.home.preference("selected")[this.game] ?? "";
    super.mount({ send: (request) => this.change(/** @type {ChangeRequest} */ (request)), shown: () => this.#shown() });
    onChange("log", () => this.#dropUndone(), this.signal);
    addEventListener("roller-again", (event) => this.#repeat(event), { signal: this.signal });
    this.#resume();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      ...this.result.actions,
      ...super.actions,
      move: (button) => this.#move(button.dataset.move, !button.closest(".r-offers")),
      new: () => this.act({ action: "new", id: null }, '[id="sheet:name"]'),
      sample: () => this.#switchTo(""),
      delete: () => this.act({ action: "delete" }),
      adopt: ({ dataset: { id } }) => this.act({ action: "keep", id, arriving: this.home.read(`character:${id}`) }),
      "share-character": () => {
        const record = this.home.read(`character:${this.#selected}`) ?? this.#sample;
        return record && copy(pageUrl() + fragment("character", record), "Character link");
      },
    };
  }

  /** @param {Control} field */
  edited(field) {
    if (field.name === "character") return void this.#switchTo(field.value);
    // A question that comes before the dice shows odds, which any change may have made wrong.
    if (field.name !== "faces" && this.result.waiting && !this.#unfinished?.reply.thrown) this.#finish();
    super.edited(field);
  }

  /** @param {Control} field */
  submitted(field) {
    if (field.closest(".r-any-dice")) this.#move(field.name, true);
  }

  /** @param {CharacterRecord[]} characters */
  drawPlainly(characters) {
    const chosenFirst = [...characters].sort((a, b) => Number(b.id === this.#selected) - Number(a.id === this.#selected));
    one(this, '[data-part="who"]').replaceChildren();
    one(this, '[data-part="board"]').replaceChildren(...chosenFirst.map((each) => plainCharacter(each)));
  }

  /** @param {Reply<"sheet">} reply */
  drew({ selected = "", sample, offers = "" }) {
    this.#sample = sample;
    this.#select(selected);
    this.#offers = offers;
    this.#showOffers();
  }

  /**
   * @param {Reply<"change">} reply
   * @param {ChangeRequest} [request]
   */
  changed(reply, request) {
    if (reply.save) this.#select(reply.save.id);
    if (request?.action === "move") this.#played({ op: "change", ...request }, reply);
    if (reply.resets?.length) this.setSettings(Object.fromEntries(reply.resets.map((name) => [name, ""])));
  }

  /** @param {Reply<"change"> | null} reply */
  say(reply) {
    if (!this.#resumeQuestion()) super.say(reply);
  }

  get #unfinished() {
    return this.home.onDevice(`unfinished:${this.#selected}`);
  }

  /** They come back when the one that was taken is undone, and go when the roll that offered them is. */
  get #openOffers() {
    const { reply, taken } = this.#unfinished ?? {};
    /** @param {string | undefined} id */
    const isUndone = (id) => this.home.read(`log:${id}`)?.undone;
    return isUndone(reply?.entry?.id) || (taken && !isUndone(taken)) ? [] : (reply?.offers ?? []);
  }

  /** @param {string} id */
  #select(id) {
    if (id === this.#selected) return;
    if (this.#selected) this.forgetMistakes();
    this.#selected = id;
    this.home.prefer("selected", { [this.game]: id });
  }

  /** @param {string} id */
  async #switchTo(id) {
    await this.settled();
    this.#select(id);
    this.result.show({});
    this.#resume();
    this.draw();
  }

  /**
   * @param {string | undefined} move
   * @param {boolean} withDice Whether the real dice that were typed are meant for it.
   */
  #move(move, withDice) {
    const details = { move, settings: this.settings, faces: withDice ? this.faces : "", version: 2 };
    return this.#roll({ op: "change", action: "move", ...details });
  }

  /** @param {Event} event The log's "Roll again", which this sheet takes over for the character on show. */
  #repeat(event) {
    const request = /** @type {CustomEvent<Ask<"change"> | null>} */ (event).detail;
    if (request?.op !== "change" || request.id !== this.#selected) return;
    event.preventDefault();
    this.#roll(request);
    this.result.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Ask<"change">} request */
  #roll(request) {
    if (!this.#resumeQuestion()) return this.result.run(request);
    this.result.element.append(make("p", { className: "r-error" }, ANSWER_FIRST));
  }

  /**
   * Typed dice go with their roll, and return to their field only to be mended.
   * @param {Ask<"change">} request
   * @param {Reply<"change">} reply
   */
  #played(request, reply) {
    const faces = control(this, "faces");
    if (faces && request.faces) faces.value = reply.errors ? request.faces : "";
    const last = this.#unfinished;
    const key = /** @type {const} */ (`unfinished:${this.#selected}`);
    if (reply.waiting || reply.offers?.length) {
      this.home.keepOnDevice(key, { request, reply: { ...reply, save: undefined, scene: undefined } });
    } else if (last && reply.entry && last.reply.offers?.includes(request.move ?? "")) {
      this.home.keepOnDevice(key, { ...last, taken: reply.entry.id });
    } else if (last && (reply.entry || last.reply.waiting)) {
      this.home.keepOnDevice(key, null);
    }
  }

  /** Shows the roll that was left unfinished, on this page or before a reload. */
  #resume() {
    const last = this.#unfinished;
    if (last && (last.reply.waiting || this.#openOffers.length)) this.result.resume(last.request, last.reply);
  }

  /** @returns {boolean} Whether thrown dice wait for an answer, so that a new roll would be a free reroll. */
  #resumeQuestion() {
    const { waiting, thrown } = this.#unfinished?.reply ?? {};
    if (waiting !== "answer" || !thrown) return false;
    const focused = document.activeElement;
    this.#resume();
    if (focused instanceof HTMLElement && focused.matches("input, textarea")) focused.focus({ preventScroll: true });
    return true;
  }

  #finish() {
    this.home.keepOnDevice(`unfinished:${this.#selected}`, null);
    this.result.clear();
  }

  #shown() {
    const drawn = this.result.element.querySelector(".r-offers");
    if (drawn?.firstChild) this.#offers = drawn.innerHTML;
    else this.#showOffers();
  }

  /** They stay under whatever the result has since become, such as an edit. */
  #showOffers() {
    const { element } = this.result;
    const offers = this.#openOffers.length ? this.#offers : "";
    const place = element.querySelector(".r-offers") ?? make("div", { className: "r-options r-offers" });
    morph(place, offers);
    if (offers && !place.isConnected) element.append(place);
  }

  /** The log has an Undo of its own, and a result that it took back must not stand. */
  #dropUndone() {
    const id = this.result.element.querySelector('[data-action="undo"]')?.getAttribute("data-entry");
    if (id && this.home.read(`log:${id}`)?.undone) this.result.show({ html: '<p class="r-question">Undone.</p>' });
  }
}
