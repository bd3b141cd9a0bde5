/** <roller-screen>: the GM's screen. Its changes are to the scene, and its cards come from a live table or from links. */

import { liveTable } from "../page/company.js";
import { one } from "../page/dom.js";
import { copy, pageUrl } from "../page/sharing.js";
import { keepNote, note } from "../storage/records.js";
import { onChange } from "../storage/store.js";
import { roleIn, seats } from "../storage/table.js";
import { showErrors } from "./controls.js";
import { plainCharacter } from "./plain-character.js";
import { PlayElement } from "./play.js";
import { untouchedSinceLink } from "./play-arrivals.js";
import { carriedBy, sceneLink } from "./play-links.js";

const NOT_A_LINK = "That is not a character link. Ask the player to tap Copy character link, and to send all of it.";

export class Screen extends PlayElement {
  get subject() {
    return { for_scene: true };
  }

  get view() {
    const present = roleIn(this.game) === "gm" ? seats() : undefined;
    const guests = present?.flatMap(([seat, { sheet }]) => (sheet ? [{ seat, sheet }] : []));
    return { op: /** @type {const} */ ("screen"), guests };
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
    return {
      ...super.actions,
      "remove-card": (button) => this.#removeCard(button),
      "show-cards": () => this.change({ action: "cards" }),
      turn: ({ dataset: { turn = "[]" } }) => this.change({ action: "turn", turn: JSON.parse(turn) }),
      "share-scene": () => this.#shareScene(),
    };
  }

  /** @returns {import("./live.js").Actions} */
  get instantActions() {
    return {
      ...super.instantActions,
      "start-table": async () =>
        (await liveTable())?.startTable(this.game, new URL(this.dataset.play ?? "", pageUrl()).href),
      ask: async ({ dataset: { asked: move, to, what = "" } }) =>
        (await liveTable())?.makeCall({ text: what, move, to }),
    };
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

  /** @param {HTMLElement} button Only a character that is nothing but a pasted card is deleted with it. */
  #removeCard({ dataset: { id = "", name }, parentElement }) {
    const isOnlyACard = untouchedSinceLink(id)?.card && !parentElement?.closest("[data-guest]");
    return this.act(isOnlyACard ? { action: "delete", id } : { action: "cards", path: id, value: name });
  }

  #shareScene() {
    const fields = this.home.readScene(this.game)?.fields ?? {};
    return copy(sceneLink(this.dataset.play ?? "", fields), "Scene link");
  }

  /** @param {Control} field */
  async #receive(field) {
    const text = field.value;
    const links = carriedBy("character", text);
    const problems = text && !links.length ? [NOT_A_LINK] : [];
    for (const [index, { record, problem }] of links.entries()) {
      const refusal = record ? await this.arrivals.takeCard(record) : problem;
      if (refusal) problems.push(links.length > 1 ? `Link ${index + 1}: ${refusal}` : refusal);
    }
    showErrors(this, problems.length ? { link: problems.join(" ") } : {}, '[id="screen:link"]');
    if (!problems.length && field.value === text) field.value = "";
  }
}
