/** Renders a play page or a GM's screen from the stored records. Until Python starts, it shows a cached render. */

import { queryAll, withScrollAnchor } from "../../page/dom.js";
import { status } from "../../runtime/python.js";
import { editionKey } from "../../runtime/site.js";
import { storeChanges } from "../../storage/commands.js";
import { allProposals } from "../../storage/proposals.js";
import { morph } from "../common/morph.js";

/** The most characters of HTML that are cached for the next visit. */
const MAX_CACHED_LENGTH = 150_000;

/** @typedef {{op: "sheet" | "screen"} & Partial<RenderRequest>} View The part of a request that each page supplies. */

/**
 * @typedef {object} RendererOptions
 * @property {HTMLElement} root Holds the `[data-part]` elements to fill.
 * @property {string} game
 * @property {import("../../storage/backends.js").StorageBackend} backend
 * @property {() => boolean} isChanging Whether a change is under way, which makes a reply out of date.
 * @property {(reply: Reply<"sheet">) => void} onRendered
 * @property {(errors: Values | undefined) => void} onFailed
 * @property {(uncached: CharacterRecord[], settings: Values) => void} onPlaceholder Called while Python has not yet
 *   answered, with the characters that the cache could not show.
 */

export class Renderer {
  /** @type {Set<string>} The sections and rows that are open for editing. */
  editing = new Set();
  /** A selector for what to focus after the next render. */
  focusNext = "";
  /** @type {Promise<unknown>} Resolves when the latest render is done. */
  finished = Promise.resolve();
  #options;
  /** The last request, as text, so that it is not sent twice. */
  #lastRequest = "";
  /** The records that are on screen, as text. */
  #displayed = "";

  /** @param {RendererOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** Makes the next `update` render even if nothing has changed. */
  invalidate() {
    this.#lastRequest = "";
  }

  /**
   * Renders the page, unless nothing that it depends on has changed.
   * @param {View} view
   * @param {Values} settings
   */
  update(view, settings) {
    const { backend, game } = this.#options;
    const characters = backend.characters();
    const scene = backend.readScene(game);
    const records = this.#recordsText(characters, scene);
    if (status.state !== "ready" || !this.#displayed) this.#showPlaceholder(view, characters, records, settings);
    const editing = [...this.editing];
    const proposals = allProposals(backend).filter((each) => each.game === game);
    const others = [characters.length, view.selected, view.guests, proposals, settings, editing];
    const request = records + JSON.stringify(others);
    if (request === this.#lastRequest) return;
    this.#lastRequest = request;
    this.finished = this.#render({ ...view, game, characters, scene, proposals, settings, editing }, records);
  }

  /**
   * Serializes this game's records, for telling whether they have changed.
   * @param {CharacterRecord[]} characters
   * @param {SceneRecord | null} scene
   */
  #recordsText(characters, scene) {
    return JSON.stringify([characters.filter(({ game }) => game === this.#options.game), scene]);
  }

  /**
   * Returns the device key of a page's cached render.
   * @param {View} view
   */
  #cacheKey({ op }) {
    return editionKey(/** @type {const} */ (`drawn:${this.#options.game}:${op}`));
  }

  /**
   * Asks Python for the HTML, then shows and caches it.
   * @param {PythonRequest<"sheet" | "screen">} request
   * @param {string} records
   */
  async #render(request, records) {
    const { root, game, backend, isChanging, onRendered, onFailed } = this.#options;
    const reply = await backend.callPython(request, root);
    if (!reply) return;
    if (isChanging()) return this.invalidate();
    const { parts, migrated = {} } = reply;
    if (!parts) return onFailed(reply.errors);
    this.#showParts(parts);
    onRendered(reply);
    this.#displayed = records + (reply.selected ?? "");

    const shouldCache = !reply.sample && Object.values(parts).join().length < MAX_CACHED_LENGTH;
    const cached = shouldCache ? { of: this.#displayed, parts, editing: [...this.editing] } : null;
    backend.setDeviceValue(this.#cacheKey(request), cached);

    const hasMigrations = Object.keys(migrated).length > 0;
    if (hasMigrations && records === this.#recordsText(backend.characters(), backend.readScene(game))) {
      storeChanges(game, migrated, backend);
    }
    const toFocus = this.focusNext && root.querySelector(this.focusNext);
    this.focusNext = "";
    if (toFocus instanceof HTMLElement) reveal(toFocus);
  }

  /**
   * Shows the cached render if it was made from these same records. Otherwise the page lists them as plain text.
   * @param {View} view
   * @param {CharacterRecord[]} characters
   * @param {string} records
   * @param {Values} settings
   */
  #showPlaceholder(view, characters, records, settings) {
    const { game, backend, onPlaceholder } = this.#options;
    const wanted = records + (view.selected ?? "");
    if (wanted === this.#displayed) return;
    this.#displayed = wanted;
    const cached = backend.getDeviceValue(this.#cacheKey(view));
    if (cached?.of === wanted) {
      this.editing = new Set(cached.editing);
      this.#showParts(cached.parts);
      onPlaceholder([], settings);
    } else {
      const uncached = characters.filter((each) => each.game === game);
      onPlaceholder(uncached, settings);
    }
  }

  /**
   * Updates each part of the page in place.
   * @param {Values} parts HTML, by the part's name.
   */
  #showParts(parts) {
    const { root } = this.#options;
    withScrollAnchor(root, () => {
      for (const part of queryAll(root, "[data-part]")) morph(part, parts[part.dataset.part ?? ""] ?? "");
    });
  }
}

/**
 * Focuses an element and scrolls to it. The sheet's name bar is always in view, so it needs no scrolling.
 * @param {HTMLElement} element
 */
export function reveal(element) {
  element.focus({ preventScroll: true });
  if (!element.closest(".r-who")) element.scrollIntoView({ block: "center" });
  if (element instanceof HTMLInputElement) element.select();
}
