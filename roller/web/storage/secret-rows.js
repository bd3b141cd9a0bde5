/**
 * The rows of a scene or a character that were made from secret entries of the book.
 *
 * Such a row has a stand-in where others have their entry's address, since rows are shared.
 */
import { ENTRY_FIELD, RESERVED_PREFIX } from "../protocol/constants.js";
import { editionKey, site } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "./device.js";
import { roleIn } from "./live-table.js";

const STAND_IN = "secret:";

/** @typedef {{prefix: string, name: string}} SecretRow Each of its fields has a path that starts with its `prefix`. */

/** Whether this device has the GM's edition, even while it shows what players see. Only there is a row a secret. */
export const isGmsDevice = () => site.isGmEdition || Boolean(getDeviceValue("editions")?.gm);

/** Whether this is the GM's device, showing the players' site. */
export const isPlayersView = () => isGmsDevice() && !site.isGmEdition;

/**
 * Returns an entry that is safe to make a row from. A secret one's address stays on this device.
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
 * Lists the secret rows among a record's fields.
 * @param {Fields} fields
 * @returns {SecretRow[]}
 */
export function secretRows(fields) {
  return Object.entries(fields)
    .filter(([path, value]) => path.endsWith(`/${ENTRY_FIELD}`) && String(value).startsWith(STAND_IN))
    .map(([path]) => path.slice(0, -ENTRY_FIELD.length))
    .map((prefix) => ({ prefix, name: String(fields[`${prefix}name`] ?? "") }));
}

/**
 * Whether any text in a record has the name or a path of one of these rows.
 * @param {unknown} record
 * @param {SecretRow[]} rows
 */
export function mentions(record, rows) {
  const text = JSON.stringify(record);
  const has = (/** @type {string} */ words) => words && text.includes(JSON.stringify(words).slice(1, -1));
  return rows.some(({ prefix, name }) => has(prefix) || has(name));
}

/**
 * Returns a record's fields without its secret rows, and without a fight's turn if one of them has it.
 * @param {Fields} fields
 * @returns {Fields}
 */
export function withoutSecretRows(fields) {
  const rows = secretRows(fields);
  const kept = Object.entries(fields).filter(([path, value]) => {
    const isInRow = rows.some(({ prefix }) => path.startsWith(prefix));
    return !isInRow && !(path.startsWith(RESERVED_PREFIX) && mentions(value, rows));
  });
  return Object.fromEntries(kept);
}

/**
 * Whether players have yet to see the rows of a game's stored scene. A live table shows them to everyone.
 * @param {string} game
 */
export const isSceneUnseen = (game) => roleIn(game) !== "gm";

/**
 * Returns the fields of a stored scene that this page may show. The GM's view of what players see has no secret rows.
 * @param {SceneRecord} scene
 */
export function visibleFields({ id, fields }) {
  return isPlayersView() && isSceneUnseen(id) ? withoutSecretRows(fields) : fields;
}
