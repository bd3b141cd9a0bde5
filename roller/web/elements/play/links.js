/** Builds and parses character, GM and scene links. A record goes in the fragment, which never reaches the server. */

import { decodeJson, encodeJson } from "../../page/base64.js";
import { pageUrl, withValues } from "../../page/sharing.js";
import { FORMAT_VERSION } from "../../protocol/constants.js";
import { checkRows, parseRecord } from "../../storage/formats.js";
import { publicFields } from "../../storage/private-fields.js";
import { withoutReserved } from "../../storage/scene-changes.js";

const MAX_LINK_LENGTH = 200_000;
/** What a setting's name starts with in an address. */
export const SETTING_PREFIX = "play";

/**
 * What each kind of link holds. A `partial` character lacks its notes and private fields.
 * @typedef {{character: CharacterRecord & {copied?: number, partial?: boolean}, scene: SceneRecord}} Linked
 */

/**
 * Builds a link that holds a character without its notes and private fields, for giving to others.
 * @param {CharacterRecord} character
 */
export function characterLink(character) {
  const partial = { ...character, fields: publicFields(character), partial: true };
  return pageUrl() + fragment("character", { ...partial, copied: Date.now() });
}

/**
 * Builds a link that holds a whole character, for moving it to its owner's other device.
 * @param {CharacterRecord} character
 */
export function wholeCharacterLink(character) {
  return pageUrl() + fragment("character", { ...character, copied: Date.now() });
}

/**
 * Builds a link that sets the GM's settings on the play page.
 * @param {string} playPage Its address from here.
 * @param {Values} settings
 */
export function gmLink(playPage, settings) {
  return `${withValues(new URL(playPage, pageUrl()), SETTING_PREFIX, settings)}#play`;
}

/**
 * Builds a link that holds the scene.
 * @param {string} playPage
 * @param {Fields} fields What only the GM's screen keeps there is left out.
 */
export function sceneLink(playPage, fields) {
  return new URL(playPage, pageUrl()) + fragment("scene", { fields: withoutReserved(fields) });
}

/**
 * Encodes a record as a URL fragment.
 * @param {keyof Linked} kind
 * @param {object} record
 */
function fragment(kind, record) {
  return `#${kind}=${encodeJson(record)}`;
}

/**
 * Finds and decodes every link of one kind in a text.
 * @template {keyof Linked} Kind
 * @param {Kind} kind
 * @param {string} text A fragment, or any text with links in it. They may run together, as lines pasted in a box do.
 * @returns {{record?: Linked[Kind], problem?: string}[]}
 */
export function parseLinks(kind, text) {
  const links = text.replace(/https?:\/\//g, " ").matchAll(new RegExp(`#${kind}=([\\w-]*)`, "g"));
  return Array.from(links, ([, base64]) => decodeRecord(kind, base64));
}

/**
 * Decodes and validates one link's record, or says what is wrong with it.
 * @template {keyof Linked} Kind
 * @param {Kind} kind
 * @param {string} base64
 */
function decodeRecord(kind, base64) {
  if (base64.length > MAX_LINK_LENGTH) {
    return { problem: `This link is past the limit of ${MAX_LINK_LENGTH} characters. Ask for an export file instead.` };
  }
  let found;
  try {
    found = decodeJson(base64);
  } catch {
    return { problem: `This ${kind} link is damaged or cut short. Ask for the whole link again.` };
  }
  try {
    const record = parseRecord(kind, kind === "scene" ? { version: FORMAT_VERSION, id: "", ...Object(found) } : found);
    checkRows(record.fields);
    return { record: /** @type {Linked[Kind]} */ (record) };
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    return { problem: `The ${kind} in this link cannot be read. ${message} Ask for a new link.` };
  }
}
