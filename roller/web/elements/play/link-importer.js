/** Imports the character, scene or settings in a link. It asks before overwriting anything on this device. */

import { createButton, createElement } from "../../page/dom.js";
import { linkedValues, pageUrl } from "../../page/sharing.js";
import { callPython } from "../../runtime/python.js";
import { getDeviceValue, setDeviceValue } from "../../storage/device.js";
import { deepEqual } from "../../storage/merge.js";
import { withPrivateFields } from "../../storage/private-fields.js";
import { readScene } from "../../storage/scenes.js";
import { read, recordText } from "../../storage/store.js";
import { parseLinks, SETTING_PREFIX } from "./links.js";
import { reveal } from "./renderer.js";

/** @typedef {import("./links.js").Linked["character"]} LinkedCharacter */
/** @typedef {"keep" | "replace" | ""} Choice The empty one declines. */

/**
 * @typedef {object} LinkImporterOptions
 * @property {HTMLElement} panel Where questions and errors are shown.
 * @property {string} game
 * @property {(values: Values) => void} setSettings
 * @property {(request: ChangeRequest, focusNext?: string) => Promise<Reply<"change"> | null>} change
 */

const OUTDATED = "This link is older than the card, which stays as it is. To go back to it, open it as a link.";

/**
 * Returns the link that a stored character was imported from, if the character has not changed since.
 * @param {string} id
 * @returns {DeviceValues["linked:"] | null}
 */
export function unchangedImport(id) {
  const link = getDeviceValue(`linked:${id}`);
  return link?.fields && deepEqual(link.fields, read(`character:${id}`)?.fields) ? link : null;
}

/**
 * Whether a link is older than the last one imported. Links are often opened out of order, from a chat's history.
 * @param {LinkedCharacter} record
 */
function isOutdated({ id, copied = 0 }) {
  return Boolean(read(`character:${id}`)) && copied < (getDeviceValue(`linked:${id}`)?.copied ?? 0);
}

/**
 * Returns a linked character with any notes and private fields that the link left out, taken from this device's copy.
 * @param {LinkedCharacter} record
 * @returns {LinkedCharacter}
 */
function completed(record) {
  const own = read(`character:${record.id}`);
  return record.partial && own?.game === record.game
    ? { ...record, fields: withPrivateFields(record.fields, own) }
    : record;
}

/**
 * Whether importing a link would overwrite changes that were made on this device.
 * @param {LinkedCharacter} record
 */
function hasLocalChanges(record) {
  const { id, fields } = completed(record);
  const stored = read(`character:${id}`);
  return Boolean(stored) && !unchangedImport(id) && !deepEqual(stored?.fields, fields);
}

export class LinkImporter {
  /** @type {(choice: Choice) => void} Answers the open question. */
  answer = () => {};
  #options;

  /** @param {LinkImporterOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** Imports what the page's URL holds, then removes it from the URL so that a reload cannot undo a later change. */
  async importFromUrl() {
    const { panel, setSettings } = this.#options;
    const { hash } = location;
    const settings = linkedValues(SETTING_PREFIX);
    const [scene] = parseLinks("scene", hash);
    const [character] = parseLinks("character", hash);
    if (Object.keys(settings).length) {
      history.replaceState(history.state, "", pageUrl() + hash);
      setSettings(settings);
    }
    const { problem } = scene ?? character ?? {};
    if (problem) return this.#show(problem);
    if (scene?.record) await this.#importScene(scene.record);
    else if (character?.record) await this.#offerCharacter(character.record);
    else return;
    if (panel.isConnected && location.hash === hash) history.replaceState(history.state, "", pageUrl());
  }

  /**
   * Adds or updates a card on the GM's screen. It asks first only if the character has changed on this device.
   * @param {LinkedCharacter} record
   * @returns {Promise<string | undefined>} An error message, if it failed.
   */
  async importCard(record) {
    if (isOutdated(record)) return OUTDATED;
    if (hasLocalChanges(record)) {
      await this.#offerCharacter(record);
      return undefined;
    }
    const isCard = !read(`character:${record.id}`) || Boolean(unchangedImport(record.id)?.card);
    return this.#storeCharacter("replace", record, isCard);
  }

  /**
   * Asks what to do with a linked character, and does it.
   * @param {LinkedCharacter} record
   */
  async #offerCharacter(record) {
    const { game, panel } = this.#options;
    const character = read(`character:${record.id}`);
    const reply = await callPython({ op: "offer", game, arriving: completed(record), character }, panel);
    if (!reply) return;
    if (reply.errors) return this.#show(Object.values(reply.errors).join(" "));
    let warning = "";
    if (isOutdated(record)) warning = "This link is older than your copy.";
    else if (hasLocalChanges(record)) warning = "Your copy differs from it.";
    const question = createElement("div", { innerHTML: reply.html });
    const choice = await this.#ask(warning && createElement("p", { className: "r-error" }, warning), question);
    if (!choice) return;
    const problem = await this.#storeCharacter(choice, record, false);
    if (problem) this.#show(problem);
  }

  /**
   * Stores a linked character, and remembers the link. Returns an error message if it failed.
   * @param {"keep" | "replace"} action
   * @param {LinkedCharacter} record
   * @param {boolean} card Whether it is on this device only to be shown on the GM's screen.
   */
  async #storeCharacter(action, record, card) {
    const { id, copied = 0 } = record;
    const isCopy = action === "keep" && recordText(`character:${id}`) !== null;
    const reply = await this.#options.change({ action, id, arriving: completed(record) }, '[name="character"]');
    if (reply?.errors) return Object.values(reply.errors)[0];
    if (!isCopy) setDeviceValue(`linked:${id}`, { copied, card, fields: read(`character:${id}`)?.fields });
  }

  /**
   * Imports a scene, asking first if this device has another. An empty one, as in older GM links, is ignored.
   * @param {SceneRecord} scene
   */
  async #importScene(scene) {
    const current = readScene(this.#options.game)?.fields ?? {};
    if (!Object.keys(scene.fields).length || deepEqual(current, scene.fields)) return;
    if (Object.keys(current).length) {
      const question = "This link carries a scene that differs from yours, and it may be the older.";
      const replace = createButton("Replace my scene", () => this.answer("replace"));
      const decline = createButton("Keep mine", () => this.answer(""));
      const choices = createElement("div", { className: "r-options" }, replace, decline);
      if (!(await this.#ask(createElement("p", { className: "r-question" }, question), choices))) return;
    }
    await this.#options.change({ action: "scene", id: null, for_scene: true, arriving: scene });
  }

  /**
   * Shows a question, and waits for its answer. Any earlier question is declined.
   * @param {...(Node | string)} content
   * @returns {Promise<Choice>}
   */
  #ask(...content) {
    this.answer("");
    this.#show(...content);
    return new Promise((resolve) => {
      this.answer = (choice) => {
        this.#options.panel.hidden = true;
        resolve(choice);
      };
    });
  }

  /**
   * Shows content in the panel, and scrolls to it.
   * @param {...(Node | string)} content
   */
  #show(...content) {
    const { panel } = this.#options;
    panel.replaceChildren(...content);
    panel.hidden = false;
    reveal(panel);
  }
}
