/** The shape of each kind of record. Whatever is stored, imported, linked or heard is checked here, and only here. */
import { isShallow } from "./json.js";
import { migrated, VERSION } from "./migrations.js";

const DEEPEST_RECORD = 8;
const MOST_ROWS = 100;

/** @typedef {Record<string, (value: unknown) => boolean>} Shape */

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {unknown} value */
export const isText = (value) => typeof value === "string";
/** @param {unknown} value */
const isFlag = (value) => typeof value === "boolean";
/** @param {unknown} value */
const isDate = (value) => typeof value === "number" && value >= 0 && value < 1e14;
/** @param {unknown} value */
export const isTextMap = (value) => isObject(value) && Object.values(value).every(isText);
/** @param {unknown} value */
const isFlat = (value) => isObject(value) && isShallow(value, 1);
/** @param {unknown} die */
const isDie = (die) => isObject(die) && isText(die.die) && Number.isFinite(die.face) && isFlag(die.kept);
/** @param {unknown} changes */
export const isChanges = (changes) =>
  isObject(changes) &&
  isShallow(changes, 2) &&
  Object.values(changes).every((ends) => Array.isArray(ends) && ends.length > 1);
/** @param {unknown} undo */
const isUndo = (undo) => isObject(undo) && isChanges(undo.changes) && isChanges(undo.scene ?? {});
/** @param {unknown} luck */
const isLuck = (luck) =>
  isObject(luck) && isFlag(luck.won) && typeof luck.chance === "number" && Math.abs(luck.chance - 0.5) <= 0.5;

/** @type {Record<keyof StoredKinds, Shape>} A record may have more than this, and keeps it. */
const SHAPES = {
  character: { id: (id) => isText(id) && /^[a-z0-9]{1,32}$/.test(id), game: isText, fields: isFlat },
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
    typed: isFlag,
    again: (again) => again === null || isObject(again),
    against: isText,
    undo: (undo) => undo === null || isUndo(undo),
    undone: isFlag,
    luck: (luck) => luck === undefined || isLuck(luck),
  },
  preference: { values: isTextMap },
};

/**
 * A record of any released version, as today's. Throws an error whose message says what is wrong with it.
 * @template {keyof StoredKinds} Kind
 * @param {Kind} kind
 * @param {unknown} found
 * @returns {StoredKinds[Kind]}
 */
export function upToDate(kind, found) {
  const record = migrated(kind, versioned(found));
  checkShape(record, { id: isText, ...SHAPES[kind] });
  if (!isShallow(record, DEEPEST_RECORD)) throw new Error("It is nested too deeply.");
  if (kind === "character") checkRows(Object(record.fields));
  return /** @type {StoredKinds[Kind]} */ (/** @type {unknown} */ (record));
}

/**
 * A stored scene is not held to this, since two people may each add its last row.
 * @param {Record<string, unknown>} fields
 */
export function checkRows(fields) {
  /** @type {Map<string, Set<string>>} */
  const lists = new Map();
  for (const path of Object.keys(fields)) {
    const [list, row] = path.split("/");
    const rows = (lists.get(list) ?? new Set()).add(row);
    if (rows.size > MOST_ROWS)
      throw new Error(`Its list "${list.slice(0, 40)}" is past the limit of ${MOST_ROWS} rows.`);
    lists.set(list, rows);
  }
}

/**
 * @param {string} name
 * @returns {name is keyof StoredKinds}
 */
export function isKind(name) {
  return Object.hasOwn(SHAPES, name);
}

/**
 * A record or a file, if its version is one that this site knows.
 * @param {unknown} found
 */
export function versioned(found) {
  if (!isObject(found)) throw new Error("It is not a JSON object.");
  checkShape(found, { version: Number.isInteger });
  const version = Number(found.version);
  if (version > VERSION)
    throw new Error(`It is version ${version}, from a newer rulebook. Update this site to open it.`);
  if (version < 1) throw new Error(`It claims version ${version}, which does not exist.`);
  return found;
}

/**
 * @param {Record<string, unknown>} record
 * @param {Shape} shape
 */
export function checkShape(record, shape) {
  for (const [key, fits] of Object.entries(shape)) {
    if (!fits(record[key])) throw new Error(`Its "${key}" is missing or of the wrong kind.`);
  }
}
