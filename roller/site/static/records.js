/** The kinds of stored record: characters, log entries and preferences. */
import { site } from "./site.js";
import { keys, read, reportUnreadable, VERSION, write } from "./store.js";

/**
 * @param {"character" | "log"} kind
 * @param {(record: Stored) => boolean} [isSound]
 * @returns {Stored[]} Oldest first.
 */
export function records(kind, isSound = () => true) {
  const found = keys(`${kind}:`).map(read);
  const sound = found.flatMap((record) => (record && isSound(record) ? [record] : []));
  if (sound.length < found.length) reportUnreadable();
  return sound;
}

/** @param {Stored} entry */
export function addToLog(entry) {
  write(`log:${entry.id}`, entry);
  for (const key of keys("log:").slice(0, -site.logLimit)) if (read(key)) write(key, null);
}

/**
 * @param {string} id
 * @returns {Values}
 */
export function preference(id) {
  const values = Object.entries(read(`preference:${id}`)?.values ?? {});
  return Object.fromEntries(values.filter(([, value]) => typeof value === "string"));
}

/**
 * @param {string} id
 * @param {Values} values These are added to what it has.
 */
export function prefer(id, values) {
  write(`preference:${id}`, { version: VERSION, id, values: { ...preference(id), ...values } });
}
