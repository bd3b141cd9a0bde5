/** Validates another device's snapshot as strictly as an imported file, and keeps only the known parts. */

import { FORMAT_VERSION, MAX_LOGGED_DICE, MAX_NAME_LENGTH } from "../protocol/constants.js";
import {
  checkShape,
  isChanges,
  isFlat,
  isObject,
  isText,
  isTextMap,
  parseRecord,
  parseShallow,
} from "../storage/formats.js";
import { MAX_PROPOSALS } from "../storage/proposals.js";

/**
 * The protocol version. Raise it when an older site could misread a snapshot, but not for a field that it may ignore.
 */
export const PROTOCOL = 2;

export const MAX_ROLLS = 200;
/** How many seats or log entries each list in the GM's settings remembers. */
export const MAX_LISTED = 50;
const MAX_LINES_LENGTH = 1500;

/**
 * Whether a value is a whole number, zero or more.
 * @param {unknown} value
 */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
/**
 * Whether a value is a text of limited length.
 * @param {unknown} value
 */
const isShortText = (value) => isText(value) && value.length <= 5000;
/**
 * Makes a check that also accepts undefined.
 * @type {(fits: (value: unknown) => boolean) => (value: unknown) => boolean}
 */
const optional = (fits) => (value) => value === undefined || fits(value);
/**
 * Makes a check for an object of some shape.
 * @type {(shape: import("../storage/formats.js").Shape) => (value: unknown) => boolean}
 */
const objectWith = (shape) => (value) =>
  isObject(value) && Object.entries(shape).every(([key, fits]) => fits(value[key]));
/**
 * Makes a check for a list of limited length.
 * @type {(maxLength: number, fits: (value: unknown) => boolean) => (value: unknown) => boolean}
 */
const listOf = (maxLength, fits) => (value) => Array.isArray(value) && value.length <= maxLength && value.every(fits);

const PROMPT_SHAPE = {
  id: isShortText,
  time: isCount,
  text: isShortText,
  move: optional(isShortText),
  to: optional(isShortText),
  address: optional(isShortText),
};
const PROPOSAL_SHAPE = {
  id: isShortText,
  game: isShortText,
  to: isShortText,
  who: isShortText,
  what: isShortText,
  by: (/** @type {unknown} */ by) =>
    isObject(by) && Object.values(by).every((each) => Math.abs(Number(each)) < 1e16 && Number.isFinite(each)),
  values: isFlat,
};
const REQUEST_SHAPE = {
  number: isCount,
  changes: isChanges,
  game: optional(isShortText),
  entry: optional(isShortText),
};
const SHAPE = {
  counter: isCount,
  edition: isShortText,
  rolls: listOf(MAX_ROLLS, isObject),
  requests: listOf(2000, objectWith(REQUEST_SHAPE)),
  proposals: optional(listOf(MAX_PROPOSALS, objectWith(PROPOSAL_SHAPE))),
  playing: optional(objectWith({ game: isShortText, page: isShortText })),
  scene: optional(objectWith({ applied: (applied) => isObject(applied) && Object.values(applied).every(isCount) })),
  gm: optional(
    objectWith({
      difficulty: optional(objectWith({ values: isTextMap, words: isShortText })),
      turn: optional(objectWith({ key: isShortText, name: isShortText, round: isCount })),
      calls: optional(listOf(20, objectWith(PROMPT_SHAPE))),
      handouts: optional(listOf(MAX_LISTED, isShortText)),
      removed: optional(listOf(MAX_LISTED, isShortText)),
      refused: optional(listOf(MAX_LISTED, isShortText)),
      dropped: optional(listOf(MAX_LISTED, isShortText)),
    }),
  ),
};

/**
 * Parses and validates a snapshot.
 * @param {string} text
 * @returns {Snapshot | null} Null if it is from a newer site. Throws if it is damaged.
 */
export function readSnapshot(text) {
  const found = Object(parseShallow(text));
  checkShape(found, { protocol: isCount, version: isCount });
  if (found.protocol > PROTOCOL || found.version > FORMAT_VERSION) return null;
  checkShape(found, SHAPE);
  const { protocol, version, counter, edition, requests, scene, gm, proposals, playing } = found;
  if (scene) parseRecord("scene", { version, id: "", fields: scene.fields });
  const rolls = found.rolls.map((/** @type {unknown} */ roll) => toSharedEntry(parseRecord("log", roll)));
  const sheet = found.sheet && parseRecord("character", found.sheet);
  return {
    protocol,
    version,
    counter,
    edition,
    rolls,
    requests,
    sheet,
    scene,
    gm,
    proposals,
    playing,
    left: found.left === true,
  };
}

/**
 * Strips a log entry of what only its own device can use, and shortens it so that an evening's can be stored.
 * @param {StoredKinds["log"]} entry
 * @returns {StoredKinds["log"]}
 */
export function toSharedEntry(entry) {
  const lines = [];
  let length = 0;
  for (const line of entry.lines) {
    length += line.length + 10; // with some allowance for the JSON around it
    if (length >= MAX_LINES_LENGTH) break;
    lines.push(line);
  }
  return {
    version: entry.version,
    id: entry.id.slice(0, 32),
    time: entry.time,
    order: Math.min(entry.order ?? entry.time, 1e14),
    game: entry.game.slice(0, 80),
    who: entry.who.slice(0, MAX_NAME_LENGTH),
    what: entry.what.slice(0, 250),
    verdict: entry.verdict.slice(0, 500),
    against: entry.against.slice(0, 200),
    lines,
    dice: entry.dice.slice(0, MAX_LOGGED_DICE).map(({ die, face, kept }) => ({ die: die.slice(0, 12), face, kept })),
    typed: entry.typed,
    undone: entry.undone,
    again: null,
    undo: null,
    luck: entry.luck && { chance: entry.luck.chance, won: entry.luck.won },
  };
}
