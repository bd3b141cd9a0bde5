/** Pure functions that apply changes to a scene that others may be changing too. */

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
    if (ends[1] === null) values.delete(path);
    else if (rows.has(rowOf(path))) values.set(path, changedValue(values.get(path) ?? ends[0], ends));
  }
  return Object.fromEntries(values);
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
 * @param {unknown} now
 * @param {unknown[]} ends
 */
function changedValue(now, [before, after, min, max]) {
  if (![now, before, after, min, max].every(Number.isFinite) || now === before) return after;
  return Math.max(Number(min), Math.min(Number(now) + Number(after) - Number(before), Number(max)));
}
