/** Bytes and JSON as base64url, which an address can carry as it is. */
import { parseShallow } from "../storage/json.js";

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
export function fromBase64(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
}

/** @param {object} value */
export const packed = (value) => toBase64(new TextEncoder().encode(JSON.stringify(value)));

/** @param {string} text Throws if it is damaged or cut short. */
export const unpacked = (text) => parseShallow(new TextDecoder().decode(fromBase64(text)));
