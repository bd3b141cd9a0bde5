/** The stored format: the shape of each kind of record, and how an older version becomes today's. */
import { isShallow } from "./json.js";

export const VERSION = 2;

const DEEPEST_RECORD = 8;

/** @typedef {Record<string, (value: unknown) => boolean>} Shape */

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @param {unknown} value */
const isText = (value) => typeof value === "string";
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
/** @param {unknown} undo */
const isUndo = (undo) => isObject(undo) && isObject(undo.changes) && Object.values(undo.changes).every(Array.isArray);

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
  },
  preference: { values: isTextMap },
};

/**
 * A record of any released version, as today's. Throws an error whose message says what is wrong with it.
 * @param {keyof StoredKinds} kind
 * @param {unknown} found
 * @returns {Stored}
 */
export function upToDate(kind, found) {
  const record = { ...versioned(found) };
  if (record.version === 1 && kind === "log")
    Object.assign(record, { game: gameOf(record), typed: false, against: "" });
  record.version = VERSION;
  checkShape(record, { id: isText, ...SHAPES[kind] });
  if (!isShallow(record, DEEPEST_RECORD)) throw new Error("It is nested too deeply.");
  return /** @type {Stored} */ (/** @type {unknown} */ (record));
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

/**
 * A log entry of version 1 names its game only in passing.
 * @param {Record<string, unknown>} entry
 */
function gameOf({ again, undo }) {
  const names = [again, undo].filter(isObject).flatMap((part) => [part.game, part.mechanic]);
  return names.find(isText)?.split(".")[0] ?? "";
}
