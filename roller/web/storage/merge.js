/** Three-way merge of two concurrent changes to one record. */
import { isObject } from "./formats.js";

/**
 * Whether two JSON values are equal, whatever the order of their keys.
 * @param {unknown} first
 * @param {unknown} second
 * @returns {boolean}
 */
export function deepEqual(first, second) {
  if (!isObject(first) || !isObject(second)) return JSON.stringify(first) === JSON.stringify(second);
  return Object.keys({ ...first, ...second }).every((key) => deepEqual(first[key], second[key]));
}

/**
 * Merges two changes that started from `base`.
 * Where both changed one value, theirs stands. Where one removed what the other changed, it stays.
 * @template Value
 * @param {Value} base What mine started from.
 * @param {Value} mine
 * @param {Value} theirs
 * @returns {Value}
 */
export function merge(base, mine, theirs) {
  if (deepEqual(base, mine)) return theirs;
  if (deepEqual(base, theirs)) return mine;
  if (!isObject(mine) || !isObject(theirs)) return theirs ?? mine;
  /** @type {Record<string, unknown>} */
  const start = isObject(base) ? base : {};
  const keys = Object.keys({ ...theirs, ...mine });
  const pairs = keys.map((key) => [key, merge(start[key], mine[key], theirs[key])]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
}
