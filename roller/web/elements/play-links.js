/** Character links and GM links. A character or a scene rides in the fragment, which is never sent to the server. */

import { make, one } from "../page/dom.js";
import { linkedValues, pageUrl, withValues } from "../page/sharing.js";
import { device } from "../storage/homes.js";
import { parseShallow } from "../storage/json.js";
import { reveal } from "./play-drawing.js";

const LONGEST = 200_000;
/** What a setting's name starts with in an address. */
const SETTING = "play";

/** @typedef {"character" | "scene"} Kind */
/** @typedef {Partial<CharacterRecord> & {copied?: number}} Linked */

/** @param {CharacterRecord} character */
export function characterLink(character) {
  return pageUrl() + fragment("character", { ...character, copied: Date.now() });
}

/**
 * Links get opened out of order, from a chat's history.
 * @param {Linked | undefined} record
 * @returns {boolean} Whether the stored character came by a later link than this one.
 */
export function isOutdated(record) {
  const last = device.read(`character:${record?.id}`) && device.onDevice(`linked:${record?.id}`);
  return Number(record?.copied) < (last?.copied ?? 0);
}

/** @param {Linked | undefined} record One that has been taken. */
export function noteLink(record) {
  device.keepOnDevice(`linked:${record?.id}`, record?.copied ? { copied: record.copied } : null);
}

/**
 * It carries nothing of any character.
 * @param {string} playPage Its address from here.
 * @param {Values} settings
 * @param {Record<string, unknown> | null} scene
 */
export function gmLink(playPage, settings, scene) {
  const url = withValues(new URL(playPage, pageUrl()), SETTING, settings);
  return url.href + (scene ? fragment("scene", { fields: scene }) : "#play");
}

/**
 * @param {Kind} kind
 * @param {object} record
 */
function fragment(kind, record) {
  const bytes = new TextEncoder().encode(JSON.stringify(record));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${kind}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * @param {Kind} kind
 * @param {string} link A fragment, or any text with a link in it.
 * @returns {{record?: Linked, problem?: string} | null} Python checks the record before it is used.
 */
export function carriedBy(kind, link) {
  const [, base64] = new RegExp(`#${kind}=([\\w-]*)`).exec(link) ?? [];
  if (base64 === undefined) return null;
  if (base64.length > LONGEST) {
    return { problem: `This link is past the limit of ${LONGEST} characters. Ask for an export file instead.` };
  }
  try {
    const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    const text = new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)));
    return { record: /** @type {Linked} */ (parseShallow(text) ?? {}) };
  } catch {
    return { problem: `This ${kind} link is damaged or cut short. Ask for the whole link again.` };
  }
}

/** What a link carries leaves the address once it is taken, so that a reload cannot undo a later change. */
export class Arrivals {
  /** @type {Linked | undefined} */
  #character;

  /** @param {import("./play.js").PlayElement} page */
  constructor(page) {
    this.page = page;
    this.offer = one(page, ".r-offer[tabindex]");
  }

  async follow() {
    const { page } = this;
    const settings = linkedValues(SETTING);
    const [scene, character] = [carriedBy("scene", location.hash), carriedBy("character", location.hash)];
    if (Object.keys(settings).length) {
      history.replaceState(history.state, "", pageUrl() + location.hash);
      page.setSettings(settings);
    }
    if (character) this.#ask(character);
    if (!scene) return;
    if (scene.problem) page.say({ errors: { "": scene.problem } });
    else await page.act({ action: "scene", id: null, for_scene: true, arriving: scene.record });
    if (page.isConnected) history.replaceState(history.state, "", pageUrl());
  }

  /** @param {"keep" | "replace"} [action] */
  answer(action) {
    this.offer.hidden = true;
    history.replaceState(history.state, "", pageUrl());
    if (!action) return;
    if (action === "replace" || !device.read(`character:${this.#character?.id}`)) noteLink(this.#character);
    this.page.act({ action, id: this.#character?.id, arriving: this.#character }, '[name="character"]');
  }

  /** @param {NonNullable<ReturnType<typeof carriedBy>>} linked */
  async #ask({ record, problem }) {
    const { offer } = this;
    const { game, home } = this.page;
    this.#character = record;
    const request = { game, arriving: record, character: home.read(`character:${record?.id}`) };
    /** @type {Reply<"offer"> | null} */
    const reply = problem ? { errors: { "": problem } } : await home.ask({ op: "offer", ...request }, offer);
    if (!reply) return;
    if (reply.errors) offer.textContent = Object.values(reply.errors).join(" ");
    else offer.innerHTML = reply.html ?? "";
    if (isOutdated(record)) offer.prepend(make("p", { className: "r-error" }, "This link is older than your copy."));
    offer.hidden = false;
    reveal(offer);
  }
}
