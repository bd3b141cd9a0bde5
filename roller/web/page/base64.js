/** Encodes bytes and JSON as base64url, which is safe in a URL. */
import { parseShallow } from "../storage/formats.js";

/**
 * Encodes bytes.
 * @param {Uint8Array} bytes
 */
export function toBase64(bytes) {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Decodes text to bytes.
 * @param {string} text
 */
export function fromBase64(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
}

/**
 * Encodes a value as JSON in base64url.
 * @param {object} value
 */
export const encodeJson = (value) => toBase64(new TextEncoder().encode(JSON.stringify(value)));

/**
 * Decodes base64url JSON. Throws if it is damaged or cut short.
 * @param {string} text
 */
export const decodeJson = (text) => parseShallow(new TextDecoder().decode(fromBase64(text)));
