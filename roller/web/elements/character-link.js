/** A character as a link. It rides in the fragment, which is never sent to the server. */

import { pageUrl } from "../page/sharing.js";
import { parseShallow } from "../storage/json.js";

const MARK = "#character=";
const LONGEST = 200_000;

/** @param {CharacterRecord} character */
export function characterLink(character) {
  const bytes = new TextEncoder().encode(JSON.stringify(character));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return pageUrl().href + MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @returns {{character?: unknown, problem?: string} | null} Null when the address carries no character. */
export function linkedCharacter() {
  if (!location.hash.startsWith(MARK)) return null;
  if (location.hash.length > LONGEST) {
    return { problem: `This link is past the limit of ${LONGEST} characters. Ask for an export file instead.` };
  }
  try {
    const binary = atob(location.hash.slice(MARK.length).replaceAll("-", "+").replaceAll("_", "/"));
    return { character: parseShallow(new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)))) };
  } catch {
    return { problem: "This character link is damaged or cut short. Ask for the whole link again." };
  }
}
