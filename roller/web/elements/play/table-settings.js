/** The difficulty and the turn at a live table. The GM's page publishes them, and the players' pages follow. */
import { getDeviceValue, setDeviceValue } from "../../storage/device.js";
import { roleIn } from "../../storage/live-table.js";

export class TableSettings {
  #game;
  /** @type {Values} The GM's values that the player has overridden. An override ends when the GM sets a new value. */
  #overridden = {};

  /** @param {string} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * Returns the GM's settings that apply on this device. They take the place of the player's without being stored.
   * @returns {Values}
   */
  current() {
    const gmValues = this.#gmValues();
    for (const [name, value] of Object.entries(this.#overridden)) {
      if (value !== gmValues[name]) delete this.#overridden[name];
    }
    return Object.fromEntries(Object.entries(gmValues).filter(([name]) => !Object.hasOwn(this.#overridden, name)));
  }

  /**
   * Lets the player's own values win over the GM's current ones.
   * @param {Values} values
   */
  override(values) {
    const gmValues = this.#gmValues();
    for (const name of Object.keys(values)) {
      if (Object.hasOwn(gmValues, name)) this.#overridden[name] = gmValues[name];
    }
  }

  /**
   * Shares a rendered page's difficulty and turn, if this is the GM's device. An invalid difficulty is not shared.
   * @param {Reply<"sheet">} reply
   * @param {boolean} isScreen Only the GM's screen knows the turn.
   */
  publish({ difficulty, turn, errors = {} }, isScreen) {
    if (roleIn(this.#game) !== "gm") return;
    const shared = { ...getDeviceValue("table-gm") };
    const isValid = Object.keys(errors).length === 0;
    if (isValid && (isScreen || difficulty?.words)) shared.difficulty = difficulty;
    if (isScreen) shared.turn = turn;
    setDeviceValue("table-gm", shared);
  }

  /**
   * Returns the values received from the GM, or none if this device is not a player's.
   * @returns {Values}
   */
  #gmValues() {
    if (roleIn(this.#game) !== "player") return {};
    return getDeviceValue("table-gm")?.difficulty?.values ?? {};
  }
}
