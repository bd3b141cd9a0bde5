/** Character links, GM links and scene links. A record rides in the fragment, which is never sent to the server. */

import { packed, unpacked } from "../page/base64.js";
import { pageUrl, withValues } from "../page/sharing.js";
import { checkRows, upToDate } from "../storage/formats.js";
import { VERSION } from "../storage/migrations.js";

const LONGEST = 200_000;
/** What a setting's name starts with in an address. */
export const SETTING = "play";

/** @typedef {{character: CharacterRecord & {copied?: number}, scene: SceneRecord}} Linked */

/** @param {CharacterRecord} character */
export function characterLink(character) {
  return pageUrl() + fragment("character", { ...character, copied: Date.now() });
}

/**
 * @param {string} playPage Its address from here.
 * @param {Values} settings
 */
export function gmLink(playPage, settings) {
  return `${withValues(new URL(playPage, pageUrl()), SETTING, settings)}#play`;
}

/**
 * @param {string} playPage
 * @param {Fields} fields What only the GM's screen keeps there is left out.
 */
export function sceneLink(playPage, fields) {
  const shared = Object.fromEntries(Object.entries(fields).filter(([path]) => !path.startsWith("+")));
  return new URL(playPage, pageUrl()) + fragment("scene", { fields: shared });
}

/**
 * @param {keyof Linked} kind
 * @param {object} record
 */
function fragment(kind, record) {
  return `#${kind}=${packed(record)}`;
}

/**
 * @template {keyof Linked} Kind
 * @param {Kind} kind
 * @param {string} text A fragment, or any text with links in it. They may run together, as lines pasted in a box do.
 * @returns {{record?: Linked[Kind], problem?: string}[]}
 */
export function carriedBy(kind, text) {
  const links = text.replace(/https?:\/\//g, " ").matchAll(new RegExp(`#${kind}=([\\w-]*)`, "g"));
  return Array.from(links, ([, base64]) => opened(kind, base64));
}

/**
 * @template {keyof Linked} Kind
 * @param {Kind} kind
 * @param {string} base64
 */
function opened(kind, base64) {
  if (base64.length > LONGEST) {
    return { problem: `This link is past the limit of ${LONGEST} characters. Ask for an export file instead.` };
  }
  let found;
  try {
    found = unpacked(base64);
  } catch {
    return { problem: `This ${kind} link is damaged or cut short. Ask for the whole link again.` };
  }
  try {
    const record = upToDate(kind, kind === "scene" ? { version: VERSION, id: "", ...Object(found) } : found);
    checkRows(record.fields);
    return { record: /** @type {Linked[Kind]} */ (record) };
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    return { problem: `The ${kind} in this link cannot be read. ${message} Ask for a new link.` };
  }
}
