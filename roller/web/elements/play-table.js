/** A play page's or a GM's screen's part in a live table: the difficulty and the turn, which the GM sets for all. */
import { keepOnDevice, onDevice } from "../storage/device.js";
import { roleIn } from "../storage/table.js";

export class AtTable {
  /** @type {Values} The GM's values that the player has changed here. Each comes back when the GM sets another. */
  #overruled = {};

  /** @param {import("./play.js").PlayElement} page */
  constructor(page) {
    this.page = page;
  }

  get role() {
    return roleIn(this.page.game);
  }

  /** @returns {Values} The GM's, which stand in for a player's own without being stored. */
  get settings() {
    const theirs = this.#theirs;
    for (const name in this.#overruled) if (this.#overruled[name] !== theirs[name]) delete this.#overruled[name];
    return Object.fromEntries(Object.entries(theirs).filter(([name]) => !Object.hasOwn(this.#overruled, name)));
  }

  get #theirs() {
    return (this.role === "player" && onDevice("table-gm")?.difficulty?.values) || {};
  }

  /** @param {Values} values */
  overrule(values) {
    const theirs = this.#theirs;
    for (const name in values) if (Object.hasOwn(theirs, name)) this.#overruled[name] = theirs[name];
  }

  /** @param {Reply<"sheet">} reply A half-typed difficulty is not passed on, and only the screen knows the turn. */
  tell({ difficulty, turn, errors = {} }) {
    if (this.role !== "gm") return;
    const isScreen = this.page.view.op === "screen";
    const isSet = !Object.keys(errors).length && (isScreen || difficulty?.words);
    keepOnDevice("table-gm", { ...onDevice("table-gm"), ...(isSet && { difficulty }), ...(isScreen && { turn }) });
  }
}
