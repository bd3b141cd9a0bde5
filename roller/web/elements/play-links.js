/** A character or a scene as a link. It rides in the fragment, which is never sent to the server. */

import { parseShallow } from "../storage/json.js";

const LONGEST = 200_000;

/** @typedef {"character" | "scene"} Kind */

/**
 * @param {Kind} kind
 * @param {object} record
 */
export function fragment(kind, record) {
  const bytes = new TextEncoder().encode(JSON.stringify(record));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${kind}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * @param {Kind} kind
 * @param {string} link A fragment, or any text with a link in it.
 * @returns {{record?: Partial<CharacterRecord>, problem?: string} | null} Python checks the record before it is used.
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
    return { record: /** @type {Partial<CharacterRecord>} */ (parseShallow(text) ?? {}) };
  } catch {
    return { problem: `This ${kind} link is damaged or cut short. Ask for the whole link again.` };
  }
}
