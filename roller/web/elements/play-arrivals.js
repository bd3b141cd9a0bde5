/** Takes what a link carries. Whatever would overwrite work on this device is asked about first. */

import { make, makeButton, one } from "../page/dom.js";
import { linkedValues, pageUrl } from "../page/sharing.js";
import { device } from "../storage/homes.js";
import { same } from "../storage/merge.js";
import { reveal } from "./play-drawing.js";
import { carriedBy, SETTING } from "./play-links.js";

/** @typedef {import("./play-links.js").Linked} Linked */

const OUTDATED = "This link is older than the card, which stays as it is. To go back to it, open it as a link.";

/**
 * @param {string} id A stored character's.
 * @returns {DeviceValues["linked:"] | null} The link that it came by, if nothing has been done to it since.
 */
export function untouchedSinceLink(id) {
  const link = device.onDevice(`linked:${id}`);
  return link?.fields && same(link.fields, device.read(`character:${id}`)?.fields) ? link : null;
}

/**
 * Links get opened out of order, from a chat's history.
 * @param {Linked["character"]} record
 */
function isOutdated({ id, copied = 0 }) {
  return Boolean(device.read(`character:${id}`)) && copied < (device.onDevice(`linked:${id}`)?.copied ?? 0);
}

export class Arrivals {
  /** @type {(choice: "keep" | "replace" | "") => void} Answers the question that is open. */
  answer = () => {};

  /** @param {import("./play.js").PlayElement} page */
  constructor(page) {
    this.page = page;
    this.offer = one(page, ".r-offer[tabindex]");
  }

  /** What a link carries leaves the address once it is taken, so that a reload cannot undo a later change. */
  async follow() {
    const { page } = this;
    const settings = linkedValues(SETTING);
    const [[scene], [character]] = [carriedBy("scene", location.hash), carriedBy("character", location.hash)];
    if (Object.keys(settings).length) {
      history.replaceState(history.state, "", pageUrl() + location.hash);
      page.setSettings(settings);
    }
    const { problem } = scene ?? character ?? {};
    if (problem) return this.#show(problem);
    if (!scene?.record && !character?.record) return;
    const { hash } = location;
    if (scene?.record) await this.#takeScene(scene.record);
    else if (character.record) await this.#offerCharacter(character.record);
    if (page.isConnected && location.hash === hash) history.replaceState(history.state, "", pageUrl());
  }

  /**
   * A link that is pasted on the GM's screen updates its card unasked, unless the character has changed here.
   * @param {Linked["character"]} record
   * @returns {Promise<string | undefined>} Why it was refused.
   */
  async takeCard(record) {
    if (isOutdated(record)) return OUTDATED;
    const stored = device.read(`character:${record.id}`);
    const link = untouchedSinceLink(record.id);
    if (stored && !link && !same(stored.fields, record.fields)) return void (await this.#offerCharacter(record));
    return this.#take("replace", record, !stored || Boolean(link?.card));
  }

  /** @param {Linked["character"]} record */
  async #offerCharacter(record) {
    const { game, home } = this.page;
    const character = home.read(`character:${record.id}`);
    const reply = await home.ask({ op: "offer", game, arriving: record, character }, this.offer);
    if (!reply) return;
    if (reply.errors) return this.#show(Object.values(reply.errors).join(" "));
    const question = make("div", { innerHTML: reply.html });
    const hasChanged = character && !untouchedSinceLink(record.id) && !same(character.fields, record.fields);
    const warning = isOutdated(record)
      ? "This link is older than your copy."
      : hasChanged && "Your copy differs from it.";
    const choice = await this.#ask(warning ? make("p", { className: "r-error" }, warning) : "", question);
    const problem = choice && (await this.#take(choice, record, false));
    if (problem) this.#show(problem);
  }

  /**
   * @param {"keep" | "replace"} action
   * @param {Linked["character"]} record
   * @param {boolean} card Whether it is on this device only to be seen on the GM's screen.
   */
  async #take(action, record, card) {
    const { id, copied = 0 } = record;
    const isCopy = action === "keep" && device.textAt(`character:${id}`) !== null;
    const reply = await this.page.act({ action, id, arriving: record }, '[name="character"]');
    if (reply?.errors) return Object.values(reply.errors)[0];
    if (!isCopy) device.keepOnDevice(`linked:${id}`, { copied, card, fields: device.read(`character:${id}`)?.fields });
  }

  /** @param {SceneRecord} scene An empty one came with a difficulty, in the days when every GM link had a scene. */
  async #takeScene(scene) {
    const mine = this.page.home.readScene(this.page.game)?.fields ?? {};
    if (!Object.keys(scene.fields).length || same(mine, scene.fields)) return;
    if (Object.keys(mine).length) {
      const question = "This link carries a scene that differs from yours, and it may be the older.";
      const take = makeButton("Replace my scene", () => this.answer("replace"));
      const choices = make(
        "div",
        { className: "r-options" },
        take,
        makeButton("Keep mine", () => this.answer("")),
      );
      if (!(await this.#ask(make("p", { className: "r-question" }, question), choices))) return;
    }
    await this.page.act({ action: "scene", id: null, for_scene: true, arriving: scene });
  }

  /**
   * @param {...(Node | string)} content
   * @returns {Promise<"keep" | "replace" | "">}
   */
  #ask(...content) {
    this.answer("");
    this.#show(...content);
    return new Promise((resolve) => {
      this.answer = (choice) => {
        this.offer.hidden = true;
        resolve(choice);
      };
    });
  }

  /** @param {...(Node | string)} content */
  #show(...content) {
    this.offer.replaceChildren(...content);
    this.offer.hidden = false;
    reveal(this.offer);
  }
}
