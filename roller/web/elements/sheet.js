/** <roller-sheet>: a play page. It adds to what it shares with the GM's screen one chosen character, and its moves. */

import { make, one } from "../page/dom.js";
import { copy } from "../page/sharing.js";
import { keep } from "../storage/commands.js";
import { mustAnswer, noteMove, openOffers, unfinished } from "../storage/pending-roll.js";
import { onChange } from "../storage/store.js";
import { writeValues } from "./controls.js";
import { morph } from "./morph.js";
import { plainCharacter } from "./plain-character.js";
import { PlayElement } from "./play.js";
import { characterLink } from "./play-links.js";
import { whenReady } from "./taps.js";

const ANSWER_FIRST = "The dice are already thrown. Answer this first.";

export class Sheet extends PlayElement {
  /** The character on show. Empty while that is the sample, which is not stored until it is used. */
  #selected = "";
  /** @type {Changed | undefined} What makes the sample the player's own. */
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
    const called = (/** @type {Event} */ event) => whenReady(this, () => this.#move(Object(event).detail, true));
    this.addEventListener("roller-called", called, { signal: this.signal });
    this.#resume();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      ...this.result.actions,
      ...super.actions,
      move: (button) => this.#move(button.dataset.move, !button.closest(".r-offers")),
      new: () => this.act({ action: "new", id: null }, '[id="sheet:name"]'),
      "roll-character": () => this.#roll({ op: "change", action: "roll", id: null, faces: this.faces }),
      "hand-over": () => this.act({ action: "hand-over" }),
      cancel: () => this.result.clear(),
      sample: () => this.#switchTo(""),
      delete: () => {
        this.result.clear();
        return this.act({ action: "delete" });
      },
      adopt: ({ dataset: { id } }) => this.act({ action: "keep", id, arriving: this.home.read(`character:${id}`) }),
      "share-character": () => {
        this.#keepSample(); // or the next link would be another character's
        const record = this.home.read(`character:${this.#selected}`);
        return record && copy(characterLink(record), "Character link");
      },
    };
  }

  #keepSample() {
    if (this.#selected || !this.#sample?.save) return;
    keep(this.game, this.#sample, this.home);
    this.#select(this.#sample.save.id);
  }

  /** @param {Control} field */
  edited(field) {
    if (field.name === "character") return void this.#switchTo(field.value);
    super.edited(field);
    if (field.name !== "faces" && this.result.waiting) this.#askAgain();
  }

  /**
   * Any change may have made a question wrong. One that comes before the dice is dropped. Thrown dice stay, and are
   * asked about under the new settings, or under the last ones that led to a question.
   */
  async #askAgain() {
    const { home, result } = this;
    if (!unfinished(home, this.#selected)?.reply.thrown) {
      home.keepOnDevice(`unfinished:${this.#selected}`, null);
      return result.clear();
    }
    await this.settled();
    if (!result.waiting || result.element.ariaBusy) return;
    const [id, game] = [this.#selected, this.game];
    const stored = { character: home.read(`character:${id}`), scene: home.readScene(game) };
    const revised = await result.revise({ id, game, settings: this.settings, ...stored });
    if (revised) noteMove(home, /** @type {Ask<"change">} */ (revised.request), revised.reply);
    else if (!result.element.firstChild) this.#resume();
  }

  /** @param {Control} field */
  submitted(field) {
    if (field.closest(".r-any-dice")) this.#move(field.name, true);
    else if (field.name === "faces") field.blur(); // a phone's keyboard hides the tile that is to be tapped next
  }

  /** @param {CharacterRecord[]} characters */
  drawPlainly(characters) {
    const chosenFirst = [...characters].sort(
      (a, b) => Number(b.id === this.#selected) - Number(a.id === this.#selected),
    );
    one(this, '[data-part="who"]').replaceChildren();
    one(this, '[data-part="board"]').replaceChildren(...chosenFirst.map((each) => plainCharacter(each)));
  }

  /** @param {Reply<"sheet">} reply */
  drew(reply) {
    super.drew(reply);
    this.#sample = reply.sample;
    this.#select(reply.selected ?? "");
    this.#offers = reply.offers ?? "";
    this.#showOffers();
  }

  /**
   * @param {Reply<"change">} reply
   * @param {ChangeRequest} [request]
   */
  changed(reply, request) {
    if (reply.save) this.#select(reply.save.id);
    // Typed dice go with their roll, and return to their field only to be mended.
    if (request?.faces && !reply.aiming)
      writeValues(one(this, ".r-dock"), { faces: reply.errors ? request.faces : "" });
    if (reply.resets?.length) this.setSettings(Object.fromEntries(reply.resets.map((name) => [name, ""])));
  }

  /** @param {Reply<"change"> | null} reply */
  say(reply) {
    if (!this.result.waiting || !mustAnswer(this.home, this.#selected)) super.say(reply);
  }

  /** @param {string} id */
  #select(id) {
    if (id === this.#selected) return;
    if (this.#selected) this.forgetMistakes();
    this.#selected = id;
    this.result.waiting = undefined; // any question is the last character's, and waits for them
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
    const details = { move, settings: this.settings, faces: withDice ? this.faces : "" };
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
    if (!mustAnswer(this.home, this.#selected)) return this.result.run(request);
    this.#resume();
    this.result.insist();
    this.result.element.append(make("p", { className: "r-error" }, ANSWER_FIRST));
  }

  /** Shows the roll that was left unfinished, on this page or before a reload. */
  #resume() {
    const last = unfinished(this.home, this.#selected);
    if (last && (last.reply.waiting || this.#openOffers.length)) this.result.resume(last.request, last.reply);
  }

  get #openOffers() {
    return openOffers(this.home, this.#selected);
  }

  #shown() {
    /** @type {HTMLElement | null} */ (this.result.element.querySelector(".r-targets button"))?.focus({
      preventScroll: true,
    });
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
