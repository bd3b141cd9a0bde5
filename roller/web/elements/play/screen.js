/** <roller-screen>: the GM's screen. Its changes are to the scene, and its cards come from a live table or from links. */

import { queryAll, queryOne } from "../../page/dom.js";
import { loadLiveTable } from "../../page/group-play.js";
import { notify } from "../../page/notices.js";
import { copyToClipboard, pageUrl } from "../../page/sharing.js";
import { TURN_FIELD } from "../../protocol/constants.js";
import { site } from "../../runtime/site.js";
import { guests, roleIn } from "../../storage/live-table.js";
import { getNote, setNote } from "../../storage/records.js";
import { onChange } from "../../storage/store.js";
import { showErrors } from "../common/controls.js";
import { unchangedImport } from "./link-importer.js";
import { parseLinks, sceneLink } from "./links.js";
import { plainCharacter } from "./plain-character.js";
import { PlayElement } from "./play-element.js";

const NOT_A_LINK = "That is not a character link. Ask the player to tap Copy character link, and to send all of it.";
const SHEET_IS_PRIVATE =
  "This game's sheet is secret, so players could not join its table. Publish its play page first.";

export class Screen extends PlayElement {
  /** @type {string | undefined} Whose turn the order was last scrolled to. */
  #turnInView;

  get changeTarget() {
    return { for_scene: true };
  }

  get view() {
    return { op: /** @type {const} */ ("screen"), guests: roleIn(this.game) === "gm" ? guests(this.game) : undefined };
  }

  mount() {
    const notes = /** @type {HTMLTextAreaElement} */ (queryOne(this, '[id="screen:notes"]'));
    const show = () => {
      if (notes.value !== getNote(this.game)) notes.value = getNote(this.game);
    };
    if (notes.value && !getNote(this.game).includes(notes.value)) setNote(this.game, getNote(this.game) + notes.value);
    onChange("note", show, this.signal);
    show();
    if (!this.querySelector("[data-part]")) return; // a game with no sheet has only the notes
    const hasPlayers = Boolean(this.view.guests?.length);
    if (hasPlayers || this.backend.readScene(this.game)?.fields[TURN_FIELD]) this.#foldSetUp();
    super.mount();
  }

  #foldSetUp() {
    queryOne(this, ".r-set-up").removeAttribute("open");
  }

  /** @param {Reply<"sheet">} reply */
  onRendered(reply) {
    super.onRendered(reply);
    const key = reply.turn?.key;
    for (const row of queryAll(this, ".r-summary-row")) row.toggleAttribute("data-has-turn", row.dataset.key === key);
    const [order, current] = [this.querySelector(".r-turns"), this.querySelector(".r-turns [aria-current]")];
    if (order && current instanceof HTMLElement && key !== this.#turnInView) order.scrollLeft = current.offsetLeft;
    this.#turnInView = key;
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return {
      ...super.actions,
      "remove-card": (button) => this.#removeCard(button),
      "show-cards": () => this.change({ action: "cards" }),
      turn: (button) => this.#passTurn("turn", button),
      "start-fight": (button) => {
        this.#foldSetUp();
        return this.#passTurn("start-fight", button);
      },
      "end-fight": () => this.changeAndShow({ action: "end-fight" }),
      "remove-fallen": () => this.changeAndShow({ action: "remove-fallen" }),
      "share-scene": () => this.#shareScene(),
    };
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get instantActions() {
    return {
      ...super.instantActions,
      "start-table": () => this.#hostTable("startTable"),
      "move-table": () => this.#hostTable("moveTable"),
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

  /**
   * Gives the turn to whom a button names. If that is an enemy, its moves are brought into view.
   * @param {"turn" | "start-fight"} action
   * @param {HTMLElement} button
   */
  async #passTurn(action, { dataset: { turn = "[]" } }) {
    if (!this.result.waiting) this.result.clear();
    await this.change({ action, turn: JSON.parse(turn) });
    await this.settled();
    this.querySelector("[data-has-turn]:has(.r-row-moves)")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Starts a live table for this game, or brings one here. Its link would name a secret game, so that is refused.
   * @param {"startTable" | "moveTable"} how
   */
  async #hostTable(how) {
    if (site.secretSheets.includes(this.game)) return notify("table", SHEET_IS_PRIVATE);
    const playPage = new URL(this.dataset.play ?? "", pageUrl()).href;
    (await loadLiveTable())?.[how](this.game, playPage);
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
