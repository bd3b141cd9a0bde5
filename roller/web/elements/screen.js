/** <roller-screen>: the GM's screen. Its changes are to the scene, and its cards come from the players' links. */

import { one } from "../page/dom.js";
import { keepNote, note } from "../storage/records.js";
import { onChange } from "../storage/store.js";
import { showErrors } from "./controls.js";
import { plainCharacter } from "./plain-character.js";
import { PlayElement } from "./play.js";
import { carriedBy, isOutdated, noteLink } from "./play-links.js";

const NOT_A_LINK = "That is not a character link. Ask the player to tap Copy character link, and to send all of it.";
const OUTDATED = "This link is older than the card, which stays as it is. To go back to it, remove the card first.";

export class Screen extends PlayElement {
  get subject() {
    return { for_scene: true };
  }

  get view() {
    return { op: /** @type {const} */ ("screen") };
  }

  mount() {
    const notes = /** @type {HTMLTextAreaElement} */ (one(this, '[id="screen:notes"]'));
    const show = () => {
      if (notes.value !== note(this.game)) notes.value = note(this.game);
    };
    if (notes.value && !note(this.game).includes(notes.value)) keepNote(this.game, note(this.game) + notes.value);
    onChange("note", show, this.signal);
    show();
    if (this.querySelector("[data-part]")) super.mount(); // a game with no sheet has only the notes
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return { ...super.actions, delete: ({ dataset: { id } }) => this.act({ action: "delete", id }) };
  }

  /** @param {Control} field */
  edited(field) {
    if (field.id === "screen:notes") keepNote(this.game, field.value);
    else if (field.id === "screen:link") this.#receive(field);
    else super.edited(field);
  }

  /** @param {CharacterRecord[]} characters */
  drawPlainly(characters) {
    one(this, '[data-part="cards"]').replaceChildren(...characters.map((each) => plainCharacter(each)));
  }

  /** @param {Control} field */
  async #receive(field) {
    const { record, problem } = carriedBy("character", field.value) ?? { problem: field.value && NOT_A_LINK };
    if (isOutdated(record)) return void showErrors(this, { link: OUTDATED }, '[id="screen:link"]');
    const reply = record && (await this.change({ action: "replace", id: record.id, arriving: record }));
    const message = problem || Object.values(reply?.errors ?? {})[0];
    showErrors(this, message ? { link: message } : {}, '[id="screen:link"]');
    if (!reply || message) return;
    noteLink(record);
    field.value = "";
    this.say(reply);
  }
}
