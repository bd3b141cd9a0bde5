/** Validates records, whether stored, imported, linked or received. */

import { FORMAT_VERSION, ID_PATTERN, MAX_ROWS } from "../protocol/constants.js";
import { migrate } from "./migrations.js";

const MAX_RECORD_DEPTH = 8;
const MAX_JSON_DEPTH = 12;
const CHARACTER_ID = new RegExp(`^${ID_PATTERN}$`);

/** @typedef {Record<string, (value: unknown) => boolean>} Shape */

/**
 * Whether a value is a JSON object.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/**
 * Whether a value is a string.
 * @param {unknown} value
 */
export const isText = (value) => typeof value === "string";
/**
 * Whether a value is true or false.
 * @param {unknown} value
 */
const isBoolean = (value) => typeof value === "boolean";
/**
 * Whether a value is a timestamp in milliseconds.
 * @param {unknown} value
 */
const isDate = (value) => typeof value === "number" && value >= 0 && value < 1e14;
/**
 * Whether a value is an object of strings.
 * @param {unknown} value
 */
export const isTextMap = (value) => isObject(value) && Object.values(value).every(isText);
/**
 * Whether a value is an object with nothing nested in it.
 * @param {unknown} value
 */
export const isFlat = (value) => isObject(value) && isShallow(value, 1);
/**
 * Whether a value is a logged die.
 * @param {unknown} die
 */
const isDie = (die) => isObject(die) && isText(die.die) && Number.isFinite(die.face) && isBoolean(die.kept);
/**
 * Whether a value maps paths to their values before and after.
 * @param {unknown} changes
 */
export const isChanges = (changes) =>
  isObject(changes) &&
  isShallow(changes, 2) &&
  Object.values(changes).every((ends) => Array.isArray(ends) && ends.length > 1);
/**
 * Whether a value is a log entry's undo data.
 * @param {unknown} undo
 */
const isUndo = (undo) => isObject(undo) && isChanges(undo.changes) && isChanges(undo.scene ?? {});
/**
 * Whether a value is a roll's chance and result.
 * @param {unknown} luck
 */
const isLuck = (luck) =>
  isObject(luck) && isBoolean(luck.won) && typeof luck.chance === "number" && Math.abs(luck.chance - 0.5) <= 0.5;

/**
 * The checks for each kind of record. Other properties are allowed, and kept.
 * @type {Record<keyof StoredKinds, Shape>}
 */
const SHAPES = {
  character: { id: (id) => isText(id) && CHARACTER_ID.test(id), game: isText, fields: isFlat },
  scene: { fields: isFlat },
  note: { text: isText },
  log: {
    time: isDate,
    order: (order) => order === undefined || Number.isFinite(order),
    game: isText,
    who: isText,
    what: isText,
    verdict: isText,
    lines: (lines) => Array.isArray(lines) && lines.every(isText),
    dice: (dice) => Array.isArray(dice) && dice.every(isDie),
    typed: isBoolean,
    again: (again) => again === null || isObject(again),
    against: isText,
    undo: (undo) => undo === null || isUndo(undo),
    undone: isBoolean,
    luck: (luck) => luck === undefined || isLuck(luck),
  },
  preference: { values: isTextMap },
};

/**
 * Migrates a record of any released version, and validates it. Throws an error that says what is wrong.
 * @template {keyof StoredKinds} Kind
 * @param {Kind} kind
 * @param {unknown} found
 * @returns {StoredKinds[Kind]}
 */
export function parseRecord(kind, found) {
  const record = migrate(kind, checkVersion(found));
  checkShape(record, { id: isText, ...SHAPES[kind] });
  if (!isShallow(record, MAX_RECORD_DEPTH)) throw new Error("It is nested too deeply.");
  if (kind === "character") checkRows(Object(record.fields));
  return /** @type {StoredKinds[Kind]} */ (/** @type {unknown} */ (record));
}

/**
 * Throws if a list has too many rows. A stored scene is exempt, since two people may each add its last row.
 * @param {Record<string, unknown>} fields
 */
export function checkRows(fields) {
  /** @type {Map<string, Set<string>>} */
  const lists = new Map();
  for (const path of Object.keys(fields)) {
    const [list, row] = path.split("/");
    const rows = (lists.get(list) ?? new Set()).add(row);
    if (rows.size > MAX_ROWS) throw new Error(`Its list "${list.slice(0, 40)}" is past the limit of ${MAX_ROWS} rows.`);
    lists.set(list, rows);
  }
}

/**
 * Whether a name is a kind of stored record.
 * @param {string} name
 * @returns {name is keyof StoredKinds}
 */
export function isKind(name) {
  return Object.hasOwn(SHAPES, name);
}

/**
 * Returns a record or file if this site knows its version, and throws otherwise.
 * @param {unknown} found
 */
export function checkVersion(found) {
  if (!isObject(found)) throw new Error("It is not a JSON object.");
  checkShape(found, { version: Number.isInteger });
  const version = Number(found.version);
  if (version > FORMAT_VERSION)
    throw new Error(`It is version ${version}, from a newer rulebook. Update this site to open it.`);
  if (version < 1) throw new Error(`It claims version ${version}, which does not exist.`);
  return found;
}

/**
 * Throws if a property fails its check.
 * @param {Record<string, unknown>} record
 * @param {Shape} shape
 */
export function checkShape(record, shape) {
  for (const [key, fits] of Object.entries(shape)) {
    if (!fits(record[key])) throw new Error(`Its "${key}" is missing or of the wrong kind.`);
  }
}

/**
 * Whether a JSON value is nested no deeper than `levels`.
 * @param {unknown} value
 * @param {number} levels
 * @returns {boolean}
 */
export function isShallow(value, levels = MAX_JSON_DEPTH) {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => isShallow(child, levels - 1));
}

/**
 * Parses JSON of limited depth. Deep nesting crashes Pyodide beyond any `except`, so it is stopped here.
 * @param {string} text
 * @param {number} [levels]
 * @returns {unknown} Throws an error whose message is a cause that people can read.
 */
export function parseShallow(text, levels) {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const [place] = /line \d+/.exec(String(error)) ?? [];
    throw new Error(`it is not complete JSON${place ? ` at ${place}` : ""}, so it may have been cut short or edited`);
  }
  if (!isShallow(value, levels)) throw new Error("it is nested too deeply");
  return value;
}
