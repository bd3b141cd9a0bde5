/** Tells what is secret in the GM's edition, so that play does not give it away. On the players' site, nothing is. */
import { ENTRY_FIELD } from "../protocol/constants.js";
import { editionKey } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";

/** The marks of roller/site/drawing/secrets.py. */
const MARKED_PART = ".r-secret, .r-secret-line, span.secret";
const STAND_IN = "secret:";

export const isSecretPage = () => Boolean(document.querySelector("roller-gm-bar[data-secret-page]"));

/**
 * Whether an element is in a secret part of the page, or on a secret page.
 * @param {Element} element
 */
export const isSecret = (element) => Boolean(element.closest(MARKED_PART)) || isSecretPage();

/**
 * Marks an element as secret, or takes that mark away. Whatever is rolled inside a marked one is private.
 * @param {Element} element
 * @param {boolean | undefined} secret
 */
export function markSecret(element, secret) {
  element.classList.toggle("r-secret-line", Boolean(secret));
}

/**
 * Returns an entry that is safe to make a row from. Rows are shared, so a secret address stays on this device.
 * @param {BookEntry} entry
 * @returns {BookEntry}
 */
export function withAddressHidden(entry) {
  if (!entry.secret) return entry;
  const address = /** @type {const} */ (`${STAND_IN}${Math.random().toString(36).slice(2)}`);
  setDeviceValue(editionKey(address), { address: entry.address });
  return { ...entry, address };
}

/**
 * Returns the address that `withAddressHidden` replaced, if this is the device and the edition that know it.
 * @param {unknown} standIn
 */
export function hiddenAddress(standIn) {
  if (typeof standIn !== "string" || !standIn.startsWith(STAND_IN)) return undefined;
  return getDeviceValue(editionKey(/** @type {`secret:${string}`} */ (standIn)))?.address;
}

/**
 * Lists the rows of a scene that were made from secret entries.
 * @param {Fields} fields
 * @returns {{prefix: string, name: string}[]} Each of a row's fields has a path that starts with its `prefix`.
 */
export function secretRows(fields) {
  return Object.entries(fields)
    .filter(([path, value]) => path.endsWith(`/${ENTRY_FIELD}`) && String(value).startsWith(STAND_IN))
    .map(([path]) => path.slice(0, -ENTRY_FIELD.length))
    .map((prefix) => ({ prefix, name: String(fields[`${prefix}name`] ?? "") }));
}

/**
 * Whether any text in a record has the name of one of these rows.
 * @param {unknown} record
 * @param {{name: string}[]} rows
 */
export function mentions(record, rows) {
  return rows.some(({ name }) => name && JSON.stringify(record).includes(JSON.stringify(name).slice(1, -1)));
}
