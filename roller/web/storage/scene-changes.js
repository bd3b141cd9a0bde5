/** Pure functions that apply changes to a scene that others may be changing too. */

import { RESERVED_PREFIX, UNDO_MARK } from "../protocol/constants.js";

/** The suffix of the path that stores how far changes have pushed a number past its range. */
const EXCESS = "+excess";

/**
 * Applies changes to a scene's fields.
 * A number moves by the difference, within its range, so two hits both count. A row that has gone stays gone.
 * @param {Fields} fields
 * @param {SceneChanges} changes
 * @returns {Fields}
 */
export function withChanges(fields, changes) {
  const values = new Map(Object.entries(fields));
  const created = Object.keys(changes).filter((path) => changes[path][0] === null);
  const rows = new Set(["", ...[...values.keys(), ...created].map(rowOf)]);
  for (const [path, ends] of Object.entries(changes)) {
    const earlierExcess = Number(values.get(path + EXCESS)) || 0;
    values.delete(path + EXCESS);
    if (ends[1] === null) {
      values.delete(path);
    } else if (rows.has(rowOf(path))) {
      const { value, excess } = changedValue(values.get(path) ?? ends[0], earlierExcess, ends);
      values.set(path, value);
      if (excess) values.set(path + EXCESS, excess);
    }
  }
  return Object.fromEntries(values);
}

/**
 * Whether any of these changes is to a row that has gone.
 * @param {Fields} fields
 * @param {SceneChanges} changes
 */
export function missesARow(fields, changes) {
  const after = withChanges(fields, changes);
  return Object.entries(changes).some(([path, ends]) => ends[1] !== null && !Object.hasOwn(after, path));
}

/**
 * Applies one source's numbered requests that the scene has not had yet, so that each counts only once.
 * @template {{fields: Fields, applied?: Record<string, number>}} Scene
 * @param {Scene} scene
 * @param {string} source
 * @param {SceneRequest[]} requests In order.
 * @returns {Scene} The same one, if there was nothing new.
 */
export function withRequests(scene, source, requests) {
  const { [source]: last = 0, ...others } = scene.applied ?? {};
  const fresh = requests.filter(({ number }) => number > last);
  if (!fresh.length) return scene;
  const fields = fresh.reduce((now, { changes }) => withChanges(now, changes), scene.fields);
  return { ...scene, fields, applied: { ...others, [source]: Math.max(...fresh.map(({ number }) => number)) } };
}

/**
 * Returns the row part of a path, or "" for a field outside any list.
 * @param {string} path
 */
function rowOf(path) {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/**
 * Returns a field's new value: a number with a range moves by the difference, and anything else is replaced.
 *
 * When two players kill one foe before hearing each other, the second blow is all `excess`. Undoing either blow uses
 * that up first, so the other blow stands. Any other change back, such as healing, forgets it.
 * @param {unknown} now
 * @param {number} excess
 * @param {unknown[]} ends
 */
function changedValue(now, excess, [before, after, min, max, mark]) {
  if (![now, before, after, min, max].every(Number.isFinite)) return { value: after, excess: 0 };
  const difference = Number(after) - Number(before);
  const carried = mark === UNDO_MARK || Math.sign(difference) === Math.sign(excess) ? excess : 0;
  if (now === before && !carried) return { value: after, excess: 0 };
  const wanted = Number(now) + carried + difference;
  const value = Math.max(Number(min), Math.min(wanted, Number(max)));
  return { value, excess: wanted - value };
}

/**
 * Returns a scene's fields, or changes to them, without those that only the GM's screen keeps.
 * @template Value
 * @param {Record<string, Value>} byPath
 */
export function withoutReserved(byPath) {
  return Object.fromEntries(Object.entries(byPath).filter(([path]) => !path.startsWith(RESERVED_PREFIX)));
}
