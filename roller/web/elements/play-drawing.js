/** Keeps a play page or a GM's screen drawn from the stored records, even before Python has started. */

import { all, keepingInPlace } from "../page/dom.js";
import { status } from "../runtime/python.js";
import { keep } from "../storage/commands.js";
import { morph } from "./morph.js";

const LARGEST_KEPT = 150_000;

export class Drawing {
  /** @type {Set<string>} The sections and rows that are open for editing. */
  editing = new Set();
  /** What to focus once it has been drawn. */
  focusNext = "";
  /** @type {Promise<unknown>} */
  finished = Promise.resolve();
  /** The last request, and the records on show. Neither is drawn twice. */
  #asked = "";
  #onShow = "";

  /** @param {import("./play.js").PlayElement} page */
  constructor(page) {
    this.page = page;
  }

  /** The next `update` draws even if nothing has changed. */
  invalidate() {
    this.#asked = "";
  }

  /** @param {Values} settings */
  update(settings) {
    const { home, game, view } = this.page;
    const characters = home.characters();
    const scene = home.readScene(game);
    const own = characters.filter((each) => each.game === game);
    const records = this.#records(own, scene);
    if (status.state !== "ready" || !this.#onShow) this.#drawEarly(own, records + (view.selected ?? ""), settings);
    const editing = [...this.editing];
    const asked = records + JSON.stringify([characters.length, view.selected, view.guests, settings, editing]);
    if (asked === this.#asked) return;
    this.#asked = asked;
    this.finished = this.#draw({ ...view, game, characters, scene, settings, editing }, records);
  }

  /** What the page is drawn from, as text. */
  #records(
    characters = this.page.home.characters().filter(({ game }) => game === this.page.game),
    scene = this.page.home.readScene(this.page.game),
  ) {
    return JSON.stringify([characters, scene]);
  }

  get #key() {
    return /** @type {const} */ (`drawn:${this.page.game}:${this.page.view.op}`);
  }

  /**
   * @param {Ask<"sheet" | "screen">} request
   * @param {string} records
   */
  async #draw(request, records) {
    const { page } = this;
    const reply = await page.home.ask(request, page);
    if (!reply) return;
    if (page.isChanging) return this.invalidate();
    const { parts } = reply;
    if (!parts) return page.say({ errors: reply.errors });
    this.#show(parts);
    page.drew(reply);
    this.#onShow = records + (reply.selected ?? "");
    const isWorthKeeping = !reply.sample && Object.values(parts).join().length < LARGEST_KEPT;
    page.home.keepOnDevice(this.#key, isWorthKeeping ? { of: this.#onShow, parts, editing: [...this.editing] } : null);
    const { migrated = {} } = reply;
    if (Object.keys(migrated).length && records === this.#records()) keep(page.game, migrated, page.home);
    const next = this.focusNext && page.querySelector(this.focusNext);
    this.focusNext = "";
    if (next instanceof HTMLElement) reveal(next);
  }

  /**
   * Until Python answers, the page shows its last drawing of these very records, or else lists them.
   * @param {CharacterRecord[]} characters
   * @param {string} records
   * @param {Values} settings
   */
  #drawEarly(characters, records, settings) {
    if (records === this.#onShow) return;
    this.#onShow = records;
    const kept = this.page.home.onDevice(this.#key);
    if (kept?.of === records) {
      this.editing = new Set(kept.editing);
      this.#show(kept.parts);
    } else if (characters.length) {
      this.page.drawPlainly(characters);
    }
    this.page.showSettings(settings);
  }

  /** @param {Values} parts */
  #show(parts) {
    keepingInPlace(this.page, () => {
      for (const part of all(this.page, "[data-part]")) morph(part, parts[part.dataset.part ?? ""] ?? "");
    });
  }
}

/** @param {HTMLElement} element One in the bar that names the sheet is always in view. */
export function reveal(element) {
  element.focus({ preventScroll: true });
  if (!element.closest(".r-who")) element.scrollIntoView({ block: "center" });
  if (element instanceof HTMLInputElement) element.select();
}
