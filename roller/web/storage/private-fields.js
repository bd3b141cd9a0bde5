/** A character's notes and private fields, which neither a live table nor an ordinary link is given. */
import { ALWAYS_PRIVATE, PRIVATE_FIELD } from "../protocol/constants.js";
import { site } from "../runtime/site.js";

/**
 * Whether a character's field is private. Python lists the names, in play/private_fields.py.
 * @param {CharacterRecord} character
 * @param {string} path As in "notes" or "gear/1/name".
 */
function isPrivateField({ game, fields }, path) {
  const onSheet = Object.hasOwn(site.privateFields, game) ? site.privateFields[game] : ALWAYS_PRIVATE;
  const names = [...onSheet, PRIVATE_FIELD, ...String(fields[PRIVATE_FIELD] ?? "").split(" ")];
  const [fieldOrList, , fieldInRow] = path.toLowerCase().split("/");
  return names.includes(fieldOrList) || names.includes(`${fieldOrList}/${fieldInRow}`);
}

/**
 * Returns the fields of a character that others may see.
 * @param {CharacterRecord} character
 * @returns {Fields}
 */
export function publicFields(character) {
  return Object.fromEntries(Object.entries(character.fields).filter(([path]) => !isPrivateField(character, path)));
}

/**
 * Whether a character has notes, or a private field that is not empty.
 * @param {CharacterRecord} character
 */
export function hasPrivateValues(character) {
  return Object.entries(character.fields).some(
    ([path, value]) => path !== PRIVATE_FIELD && value !== "" && isPrivateField(character, path),
  );
}

/**
 * Adds a character's private fields to the public fields of another copy of it. A row that the copy has lost stays lost.
 * @param {Fields} arriving
 * @param {CharacterRecord} own
 * @returns {Fields}
 */
export function withPrivateFields(arriving, own) {
  const rowOf = (/** @type {string} */ path) => path.slice(0, path.lastIndexOf("/") + 1);
  const lostRows = new Set(Object.keys(publicFields(own)).map(rowOf));
  for (const path of Object.keys(arriving)) lostRows.delete(rowOf(path));
  const kept = Object.entries(own.fields).filter(([path]) => isPrivateField(own, path) && !lostRows.has(rowOf(path)));
  return { ...arriving, ...Object.fromEntries(kept) };
}
