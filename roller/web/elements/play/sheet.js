/** <roller-sheet>: the play page. It adds a selected character and that character's moves to PlayElement. */

import { createButton, createElement, queryOne } from "../../page/dom.js";
import { copyToClipboard } from "../../page/sharing.js";
import { storeChanges } from "../../storage/commands.js";
import { guests, roleIn } from "../../storage/live-table.js";
import { openOffers, pendingRoll, pendingRollKey, updatePendingRoll } from "../../storage/pending-roll.js";
import { hasPrivateValues } from "../../storage/private-fields.js";
import { onChange } from "../../storage/store.js";
import { morph } from "../common/morph.js";
import { whenReady } from "../common/taps.js";
import { characterLink, wholeCharacterLink } from "./links.js";
import { plainCharacter } from "./plain-character.js";
import { PlayElement } from "./play-element.js";

export class Sheet extends PlayElement {
  /** The character on screen. Empty while that is the sample, which is not stored until it is used. */
  #selected = "";
  /**
   * The changes that would save the sample as the player's own character.
   * @type {StateChanges | undefined}
   */
  #sample;
  /** The buttons of the moves that may follow the last one. */
  #offers = "";
  /** Whether the player has closed the result, and the offers with it. */
  #isResultClosed = false;

  get changeTarget() {
    return { id: this.#selected };
  }

  get view() {
    const rules = JSON.parse(this.dataset.rules ?? "{}");
    return {
      op: /** @type {const} */ ("sheet"),
      selected: this.#selected,
      offers: this.#openOffers,
      rules,
      guests: guests(this.game),
    };
  }

  mount() {
    this.#selected = this.backend.getPreference("selected")[this.game] ?? "";
    super.mount();
    onChange("table", () => this.#applyJoinName(), this.signal);
    this.#applyJoinName();
    onChange("log", () => this.#clearUndoneResult(), this.signal);
    addEventListener("roller-again", (event) => this.#onRollAgain(event), { signal: this.signal });
    const onGmPrompt = (/** @type {Event} */ event) => whenReady(this, () => this.playMove(Object(event).detail, true));
    this.addEventListener("roller-gm-prompt", onGmPrompt, { signal: this.signal });
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return {
      ...super.actions,
      new: () => this.changeAndShow({ action: "new", id: null }, '[id="sheet:name"]'),
      "roll-character": () => this.roll({ op: "change", action: "roll", id: null, faces: this.faces }),
      "hand-over": () => this.changeAndShow({ action: "hand-over" }),
      sample: () => this.#switchTo(""),
      delete: () => {
        this.result.clear();
        return this.changeAndShow({ action: "delete" });
      },
      adopt: ({ dataset: { id } }) =>
        this.changeAndShow({ action: "keep", id, arriving: this.backend.read(`character:${id}`) }),
      "share-character": () => this.#copyCharacterLink(),
    };
  }

  /** Copies a link that is safe to give to others. If it leaves something out, the notice offers the whole one. */
  async #copyCharacterLink() {
    this.#saveSample(); // or the next link would be another character's
    const record = this.backend.read(`character:${this.#selected}`);
    if (!record) return;
    const copyWhole = createButton("Copy with them, for my other device", () => {
      const latest = this.backend.read(`character:${record.id}`) ?? record;
      copyToClipboard(wholeCharacterLink(latest), "Link with your notes and private fields");
    });
    const remark = hasPrivateValues(record) ? ["It leaves out your notes and private fields.", copyWhole] : [];
    await copyToClipboard(characterLink(record), "Character link", ...remark);
  }

  /** Gives the character the name that its player typed on joining a live table. A later game's sample takes it too. */
  #applyJoinName() {
    const { backend, game } = this;
    const wanted = backend.getDeviceValue("table-name");
    if (!wanted || roleIn(game) !== "player" || wanted.givenIn.includes(game)) return;
    backend.setDeviceValue("table-name", { ...wanted, givenIn: [...wanted.givenIn, game] });
    const own = backend.characters().filter((each) => each.game === game);
    if (own.length && wanted.game !== game) return;
    const { id = "" } = own.find((each) => each.id === this.#selected) ?? own[0] ?? {};
    this.change({ action: "edit", id, path: "name", value: wanted.name });
  }

  #saveSample() {
    if (this.#selected || !this.#sample?.save) return;
    storeChanges(this.game, this.#sample, this.backend);
    this.#select(this.#sample.save.id);
  }

  /** @param {Control} field */
  edited(field) {
    if (field.name === "character") {
      this.#switchTo(field.value);
      return;
    }
    super.edited(field);
    if (field.name !== "faces" && this.result.waiting) this.#refreshQuestion();
  }

  /**
   * Updates the open question after an edit.
   * A question that comes before the dice is dropped. Rolled dice stay, and the question is asked again with the new
   * settings, or with the last ones that led to a question.
   */
  async #refreshQuestion() {
    const { backend, result } = this;
    if (!pendingRoll(backend, this.#selected)?.reply.thrown) {
      backend.setDeviceValue(pendingRollKey(this.#selected), null);
      return result.clear();
    }
    await this.settled();
    if (!result.waiting || result.element.ariaBusy) return;
    const [id, game] = [this.#selected, this.game];
    const stored = { character: backend.read(`character:${id}`), scene: backend.readScene(game) };
    const revised = await result.revise({ id, game, settings: this.settings, ...stored });
    if (revised) updatePendingRoll(backend, /** @type {PythonRequest<"change">} */ (revised.request), revised.reply);
    else if (!result.element.firstChild) this.resumeRoll();
  }

  /** @param {Control} field */
  submitted(field) {
    if (field.closest(".r-any-dice")) this.playMove(field.name, true);
    else super.submitted(field);
  }

  /** @param {CharacterRecord[]} characters */
  renderPlainText(characters) {
    const chosenFirst = [...characters].sort(
      (a, b) => Number(b.id === this.#selected) - Number(a.id === this.#selected),
    );
    queryOne(this, '[data-part="who"]').replaceChildren();
    queryOne(this, '[data-part="board"]').replaceChildren(...chosenFirst.map((each) => plainCharacter(each)));
  }

  /** @param {Reply<"sheet">} reply */
  onRendered(reply) {
    super.onRendered(reply);
    this.#sample = reply.sample;
    this.#select(reply.selected ?? "");
    this.#offers = reply.offers ?? "";
    this.#showOffers();
  }

  /**
   * @param {Reply<"change">} reply
   * @param {ChangeRequest} [request]
   */
  onChanged(reply, request) {
    if (reply.save) this.#select(reply.save.id);
    super.onChanged(reply, request);
  }

  closeResult() {
    this.#isResultClosed = true;
    super.closeResult();
  }

  /**
   * Selects a character, and remembers the choice.
   * @param {string} id
   */
  #select(id) {
    if (id === this.#selected) return;
    if (this.#selected) this.resetFields();
    this.#selected = id;
    this.result.waiting = undefined; // any question is the last character's, and waits for them
    this.backend.updatePreference("selected", { [this.game]: id });
  }

  /**
   * Shows another character once pending changes are done.
   * @param {string} id
   */
  async #switchTo(id) {
    await this.settled();
    this.#select(id);
    this.result.show({});
    this.resumeRoll();
    this.render();
  }

  /**
   * Handles the log's "Roll again" if it is for the selected character.
   * @param {Event} event
   */
  #onRollAgain(event) {
    const request = /** @type {CustomEvent<PythonRequest<"change"> | null>} */ (event).detail;
    if (request?.op !== "change" || request.id !== this.#selected) return;
    event.preventDefault();
    this.roll(request);
    this.result.element.scrollIntoView({ block: "nearest" });
  }

  resumeRoll() {
    super.resumeRoll(this.#openOffers.length > 0);
  }

  get #openOffers() {
    return openOffers(this.backend, this.#selected);
  }

  onResultShown() {
    super.onResultShown();
    if (this.result.element.firstChild) this.#isResultClosed = false;
    const drawn = this.result.element.querySelector(".r-offers");
    if (drawn?.firstChild) this.#offers = drawn.innerHTML;
    else this.#showOffers();
  }

  /** Shows the follow-up moves under the result, even after an edit has replaced it. */
  #showOffers() {
    const { element } = this.result;
    const offers = this.#openOffers.length && !this.#isResultClosed ? this.#offers : "";
    const place = element.querySelector(".r-offers") ?? createElement("div", { className: "r-options r-offers" });
    morph(place, offers);
    if (offers && !place.isConnected) element.append(place);
  }

  /** Replaces the result if its roll was undone from the log. */
  #clearUndoneResult() {
    const id = this.result.element.querySelector('[data-action="undo"]')?.getAttribute("data-entry");
    if (id && this.backend.read(`log:${id}`)?.undone) this.result.show({ html: '<p class="r-question">Undone.</p>' });
  }
}
