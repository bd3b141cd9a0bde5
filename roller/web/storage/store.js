/**
 * The browser's storage, apart for each site path.
 *
 * Each record has a key of its own, so two tabs never write over each other's work. What cannot be read is never
 * replaced, and what cannot be written is held in memory, where an export still finds it.
 */

import { notify } from "../page/notices.js";
import { root } from "../runtime/site.js";
import { parseShallow } from "./json.js";

export const VERSION = 1;
const PREFIX = `roller:${root.pathname}:`;
const DEEPEST_RECORD = 8;

/** @type {Map<string, string | null>} Null is a removal that could not be made. */
const unsaved = new Map();
const changes = new EventTarget();

/**
 * @param {string} key Its kind and its id, as in "character:19b5".
 * @returns {string | null}
 */
export function textAt(key) {
  const held = unsaved.get(key);
  if (held !== undefined) return held;
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/**
 * @template {keyof StoredKinds} Kind
 * @param {`${Kind}:${string}`} key
 * @returns {StoredKinds[Kind] | null} Null too for a record that is damaged or from a newer version.
 */
export function read(key) {
  return /** @type {StoredKinds[Kind] | null} */ (readAny(key));
}

/** @param {string} key */
export function readAny(key) {
  try {
    const record = /** @type {Stored | null} */ (parseShallow(textAt(key) ?? "null", DEEPEST_RECORD));
    return record?.version === VERSION && key.endsWith(`:${record.id}`) ? record : null;
  } catch {
    return null;
  }
}

/** @returns {string[]} In order, which for characters and log entries is oldest first. */
export function keys(start = "") {
  const found = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) found.add(key.slice(PREFIX.length));
  } catch {
    // Blocked storage is reported at the first write.
  }
  return [...found].filter((key) => key.startsWith(start) && unsaved.get(key) !== null).sort();
}

/**
 * @param {string} key
 * @param {Stored | string | null} record Text is stored as it is, and null removes the record.
 */
export function write(key, record) {
  const text = record && typeof record === "object" ? JSON.stringify(record) : record;
  if (textAt(key) !== null && !readAny(key)) {
    reportUnreadable();
    return;
  }
  try {
    if (text === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
    unsaved.delete(key);
  } catch (error) {
    const cause = /** @type {Error} */ (error).name === "QuotaExceededError" ? "is full" : "is blocked";
    const advice = "so changes last only until you close this tab. Use Export everything, under the roll log.";
    if (!unsaved.size || key.startsWith("character:")) notify("storage", `This browser's storage ${cause}, ${advice}`);
    unsaved.set(key, text);
  }
  announce(key);
}

let reported = false;

export function reportUnreadable() {
  if (reported) return;
  reported = true;
  notify(
    "unreadable",
    "Some saved data is damaged or from a newer version. It is kept as it is, and goes into exports.",
  );
}

/** @returns {{readable: Record<string, Stored>, unreadable: Values}} */
export function everything() {
  const entries = keys().map((key) => ({ key, record: readAny(key) }));
  return {
    readable: Object.fromEntries(entries.flatMap(({ key, record }) => (record ? [[key, record]] : []))),
    unreadable: Object.fromEntries(entries.flatMap(({ key, record }) => (record ? [] : [[key, textAt(key) ?? ""]]))),
  };
}

/**
 * Calls back after records of a kind change, in this tab or another. A burst of changes makes one call.
 * @param {string} kind
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onChange(kind, listener, signal) {
  let due = false;
  const run = () => {
    due = false;
    listener();
  };
  const schedule = () => {
    if (!due) queueMicrotask(run);
    due = true;
  };
  changes.addEventListener(kind, schedule, { signal });
}

/** @param {string} key */
function announce(key) {
  changes.dispatchEvent(new Event(key.split(":")[0]));
}

addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX)) announce(key.slice(PREFIX.length));
});
