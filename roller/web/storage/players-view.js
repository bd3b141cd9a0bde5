/**
 * What the GM's device leaves out of its records while it shows what players see: games whose sheet is secret, and the
 * rows of a character that came from secret pages. All of it stays in storage, for the GM's edition.
 */
import { GM_EDITION_SUFFIX, site } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "./device.js";
import { records } from "./records.js";
import { isPlayersView, withoutSecretRows } from "./secret-rows.js";
import { read, write } from "./store.js";

const STORAGE_KEY = /** @type {const} */ (`secret-games${GM_EDITION_SUFFIX}`);

/** Lists the games whose sheet this device knows to be secret. One that has since been published no longer is. */
export function secretGames() {
  const known = new Set([...(getDeviceValue(STORAGE_KEY)?.games ?? []), ...site.secretSheets]);
  return [...known].filter((game) => !site.publicSheets.includes(game));
}

/** Stores the list of secret games, since the players' site does not have it. */
export function rememberSecretGames() {
  const games = secretGames();
  setDeviceValue(STORAGE_KEY, games.length ? { games } : null);
}

/**
 * Whether this page must not show a game's records.
 * @param {string} game
 */
export const isGameHidden = (game) => isPlayersView() && secretGames().includes(game);

/** Lists the characters as this page may show them. */
export function visibleCharacters() {
  return records("character")
    .filter(({ game }) => !isGameHidden(game))
    .map(withoutHiddenRows);
}

/**
 * Reads a record as this page may show it.
 * @template {keyof StoredKinds} Kind
 * @param {`${Kind}:${string}`} key
 * @returns {StoredKinds[Kind] | null}
 */
export function readVisible(key) {
  const record = read(key);
  if (!record || !key.startsWith("character:")) return record;
  return /** @type {StoredKinds[Kind]} */ (withoutHiddenRows(/** @type {CharacterRecord} */ (record)));
}

/**
 * Writes a record that came from `readVisible`. A character keeps the rows that were hidden.
 * @type {typeof write}
 */
export function writeVisible(key, content, options) {
  const stored = isPlayersView() && key.startsWith("character:") && read(/** @type {`character:${string}`} */ (key));
  if (!stored || !content) return write(key, content, options);
  const character = /** @type {CharacterRecord} */ (content);
  const shown = withoutSecretRows(stored.fields);
  const hidden = Object.entries(stored.fields).filter(([path]) => !Object.hasOwn(shown, path));
  write(key, { ...character, fields: { ...character.fields, ...Object.fromEntries(hidden) } }, options);
}

/** @param {CharacterRecord} character */
function withoutHiddenRows(character) {
  return isPlayersView() ? { ...character, fields: withoutSecretRows(character.fields) } : character;
}
