/** The kinds of stored record: characters, log entries and preferences. */
import { site } from "../runtime/site.js";
import { keys, read, readAny, reportUnreadable, VERSION, write } from "./store.js";

/**
 * @template {keyof StoredKinds} Kind
 * @param {Kind} kind
 * @param {(record: StoredKinds[Kind]) => boolean} [isSound]
 * @returns {StoredKinds[Kind][]} Oldest first.
 */
export function records(kind, isSound = () => true) {
  const found = /** @type {(StoredKinds[Kind] | null)[]} */ (keys(`${kind}:`).map(readAny));
  const sound = found.flatMap((record) => (record && isSound(record) ? [record] : []));
  if (sound.length < found.length) reportUnreadable();
  return sound;
}

/** @param {LogEntry} entry */
export function addToLog(entry) {
  write(`log:${entry.id}`, entry);
  for (const key of keys("log:").slice(0, -site.logLimit)) if (readAny(key)) write(key, null);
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
