/** <roller-screen>: the GM's screen. Its changes are to the scene, and its cards come from a live table or from links. */

import { queryOne } from "../../page/dom.js";
import { loadLiveTable } from "../../page/group-play.js";
import { copyToClipboard, pageUrl } from "../../page/sharing.js";
import { getNote, setNote } from "../../storage/records.js";
import { onChange } from "../../storage/store.js";
import { roleIn, seats } from "../../storage/table.js";
import { showErrors } from "../common/controls.js";
import { unchangedImport } from "./link-importer.js";
import { parseLinks, sceneLink } from "./links.js";
import { plainCharacter } from "./plain-character.js";
import { PlayElement } from "./play-element.js";

const NOT_A_LINK = "That is not a character link. Ask the player to tap Copy character link, and to send all of it.";

export class Screen extends PlayElement {
  get changeTarget() {
    return { for_scene: true };
  }

  get view() {
    const present = roleIn(this.game) === "gm" ? seats() : undefined;
    const guests = present?.flatMap(([seat, { sheet }]) => (sheet ? [{ seat, sheet }] : []));
    return { op: /** @type {const} */ ("screen"), guests };
  }

  mount() {
    const notes = /** @type {HTMLTextAreaElement} */ (queryOne(this, '[id="screen:notes"]'));
    const show = () => {
      if (notes.value !== getNote(this.game)) notes.value = getNote(this.game);
    };
    if (notes.value && !getNote(this.game).includes(notes.value)) setNote(this.game, getNote(this.game) + notes.value);
    onChange("note", show, this.signal);
    show();
    if (this.querySelector("[data-part]")) super.mount(); // a game with no sheet has only the notes
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return {
      ...super.actions,
      "remove-card": (button) => this.#removeCard(button),
      "show-cards": () => this.change({ action: "cards" }),
      turn: ({ dataset: { turn = "[]" } }) => this.change({ action: "turn", turn: JSON.parse(turn) }),
      "share-scene": () => this.#shareScene(),
    };
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get instantActions() {
    return {
      ...super.instantActions,
      "start-table": async () =>
        (await loadLiveTable())?.startTable(this.game, new URL(this.dataset.play ?? "", pageUrl()).href),
      ask: async ({ dataset: { asked: move, to, what = "" } }) =>
        (await loadLiveTable())?.sendPrompt({ text: what, move, to }),
    };
  }

  /** @param {Control} field */
  edited(field) {
    if (field.id === "screen:notes") setNote(this.game, field.value);
    else if (field.id === "screen:link") this.#importPastedLinks(field);
    else super.edited(field);
  }

  /** @param {CharacterRecord[]} characters */
  renderPlainText(characters) {
    queryOne(this, '[data-part="cards"]').replaceChildren(...characters.map((each) => plainCharacter(each)));
  }

  /**
   * Removes a card from the screen. Its character is deleted too only if it was stored just for that card.
   * @param {HTMLElement} button
   */
  #removeCard({ dataset: { id = "", name }, parentElement }) {
    const isOnlyACard = unchangedImport(id)?.card && !parentElement?.closest("[data-guest]");
    return this.changeAndShow(isOnlyACard ? { action: "delete", id } : { action: "cards", path: id, value: name });
  }

  #shareScene() {
    const fields = this.backend.readScene(this.game)?.fields ?? {};
    return copyToClipboard(sceneLink(this.dataset.play ?? "", fields), "Scene link");
  }

  /**
   * Adds or updates a card for each character link in the paste box.
   * @param {Control} field
   */
  async #importPastedLinks(field) {
    const text = field.value;
    const links = parseLinks("character", text);
    const problems = text && !links.length ? [NOT_A_LINK] : [];
    for (const [index, { record, problem }] of links.entries()) {
      const error = record ? await this.linkImporter.importCard(record) : problem;
      if (error) problems.push(links.length > 1 ? `Link ${index + 1}: ${error}` : error);
    }
    showErrors(this, problems.length ? { link: problems.join(" ") } : {}, '[id="screen:link"]');
    if (!problems.length && field.value === text) field.value = "";
  }
}
