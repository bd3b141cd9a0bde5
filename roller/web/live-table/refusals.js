/** Reads the reason that a relay gives for refusing an event or ending a subscription (NIP-01). */

/** The prefixes that say that asking again will not help. Any other reason, or none, may pass. */
const PERMANENT = [
  "auth-required",
  "blocked",
  "invalid",
  "mute",
  "payment-required",
  "pow",
  "restricted",
  "unsupported",
];
const MAX_QUOTED_LENGTH = 120;

/**
 * @typedef {object} Refusal
 * @property {string} prefix Its machine-readable first word, or "".
 * @property {boolean} isPermanent
 * @property {string} description What follows the relay's name in a sentence. It quotes the relay: show it only as text.
 */

/**
 * Parses the last part of an OK or CLOSED message.
 * @param {unknown} reason
 * @returns {Refusal}
 */
export function parseRefusal(reason) {
  // Invisible characters and quotation marks are removed, so that the relay's words cannot pass for ours.
  const words = (typeof reason === "string" ? reason : "")
    .replace(/[\p{C}\s"“”]+/gu, " ")
    .trim()
    .replace(/^ERROR: /, ""); // strfry puts this before the prefix in a CLOSED
  const prefix = /^([a-z-]+):/i.exec(words)?.[1].toLowerCase() ?? "";
  const letters = [...words];
  const quoted = letters.length > MAX_QUOTED_LENGTH ? `${letters.slice(0, MAX_QUOTED_LENGTH).join("")}…` : words;
  const description = quoted ? `refuses, and says “${quoted}”` : "refuses, and gives no reason";
  return { prefix, isPermanent: PERMANENT.includes(prefix), description };
}
