/**
 * Stores records in localStorage, separately for each site path.
 *
 * An unreadable record is never replaced. A record that cannot be written is held in memory, where an export still
 * finds it, and is retried. Concurrent changes from two tabs are merged field by field. Use `onChange` to follow
 * changes.
 */

import { root } from "../runtime/site.js";
import { isKind, parseRecord } from "./formats.js";
import { deepEqual, merge } from "./merge.js";
import { PrefixedStorage } from "./prefixed-storage.js";

/** Milliseconds within which another tab may still write without having seen what this one wrote. */
export const CONFLICT_WINDOW = 5000;

/** @typedef {Stored | string | null} Content Text is what cannot be read, and null is nothing. */
/** @typedef {{base: Content, mine: Content}} Write */

const storage = new PrefixedStorage(`roller:${root.pathname}:`);
const changes = new EventTarget();
/** @type {Map<string, Write>} */
const unsaved = new Map();
/** @type {Set<Write & {key: string, revision: number}>} */
const recentWrites = new Set();
let storageProblem = "";
let foundUnreadable = false;

/**
 * Returns a record as text, for telling whether it has changed.
 * @param {string} key Its kind and its id, as in "character:19b5".
 * @returns {string | null}
 */
export function recordText(key) {
  return unsaved.has(key) ? asText(contentAt(key)) : storage.get(key);
}

/**
 * Reads a record.
 * @template {keyof StoredKinds} Kind
 * @param {`${Kind}:${string}`} key
 * @returns {StoredKinds[Kind] | null} Null too for a record that is damaged or from a newer version.
 */
export function read(key) {
  const content = contentAt(key);
  return typeof content === "string" ? null : /** @type {StoredKinds[Kind] | null} */ (content);
}

/**
 * Lists the records whose keys start with a prefix.
 * @returns {Map<string, Stored | string>} By key, in order. What cannot be read is there as its text.
 */
export function listContents(prefix = "") {
  const keys = [...new Set([...unsaved.keys(), ...storage.keys()])].filter((key) => key.startsWith(prefix)).sort();
  const pairs = keys.map((key) => /** @type {const} */ ([key, contentAt(key)]));
  return new Map(pairs.flatMap(([key, content]) => (content === null ? [] : [[key, content]])));
}

/**
 * Writes a record, unless the stored one is unreadable.
 * @param {string} key
 * @param {Content} content Text is stored as it is, and null removes the record.
 */
export function write(key, content, { mergeOnConflict = true } = {}) {
  const before = contentAt(key);
  if (typeof before === "string") return reportUnreadable();
  if (deepEqual(before, content)) return;
  if (save(key, content, mergeOnConflict)) retryUnsaved();
  emitChange("held");
  emitChange(key);
  emitChange(`written-${key}`);
}

/**
 * Stores all of these, or if they do not fit, none. Where storage is blocked they are held, like any other change.
 * @param {Map<string, Stored | string>} incoming
 * @returns {boolean} Whether there was room.
 */
export function writeAll(incoming) {
  const before = new Map([...incoming.keys()].map((key) => [key, storage.get(key)]));
  const isFull = [...incoming].some(([key, content]) => storage.put(key, textToStore(key, content)) === "full");
  if (isFull) {
    // What was added goes first, to leave room for what is put back.
    for (const [key, text] of before) if (text === null) storage.put(key, null);
    for (const [key, text] of before) if (text !== null) storage.put(key, text);
    return false;
  }
  for (const [key, content] of incoming) {
    if (storage.get(key) === null) write(key, content);
    else unsaved.delete(key);
    emitChange(key);
  }
  return true;
}

/**
 * Returns "full" or "blocked" while changes are held in memory, and otherwise "".
 * @returns {string}
 */
export function unsavedReason() {
  return unsaved.size ? storageProblem : "";
}

/** Tries again to store the changes that are held in memory. */
export function retryUnsaved() {
  if (!unsaved.size) return;
  for (const key of unsaved.keys()) save(key, contentAt(key));
  if (!unsaved.size) emitChange("held");
}

/**
 * Whether a damaged or newer record has been found.
 * @returns {boolean}
 */
export function hasUnreadable() {
  return foundUnreadable;
}

export function reportUnreadable() {
  if (foundUnreadable) return;
  foundUnreadable = true;
  emitChange("unreadable");
}

/**
 * Calls back after records of a kind change, in this tab or another. A burst of changes makes one call.
 * @param {string} kind With "written-" before it, only this tab's changes count. "held" follows `unsavedReason`.
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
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

/**
 * Tells the listeners of a key's kind that it changed.
 * @param {string} key
 */
export function emitChange(key) {
  changes.dispatchEvent(new Event(key.split(":")[0]));
}

/**
 * Returns a key's content, including any change held in memory.
 * @param {string} key
 */
function contentAt(key) {
  const { content } = parseStored(key, storage.get(key));
  const change = unsaved.get(key);
  return change ? merge(change.base, change.mine, content) : content;
}

/**
 * Parses a stored text into its content and revision.
 * Each write counts the record's `revision` up, so two tabs that wrote from the same start can tell.
 * @param {string} key
 * @param {string | null} text
 * @returns {{content: Content, revision: number}}
 */
function parseStored(key, text) {
  const [kind] = key.split(":");
  try {
    const { revision, ...found } = JSON.parse(text ?? "");
    if (isKind(kind) && key === `${kind}:${found.id}`)
      return { content: parseRecord(kind, found), revision: +revision || 0 };
  } catch {
    // It is nothing, or it stays text.
  }
  return { content: text, revision: 0 };
}

/**
 * Serializes content.
 * @param {Content | object} content
 */
function asText(content) {
  return content && typeof content === "object" ? JSON.stringify(content) : content;
}

/**
 * Serializes content with its next revision.
 * @param {string} key
 * @param {Content} content
 * @returns {string | null}
 */
function textToStore(key, content, revision = parseStored(key, storage.get(key)).revision + 1) {
  return asText(content && typeof content === "object" ? { ...content, revision } : content);
}

/**
 * Stores content, or holds it in memory if that fails.
 * @param {string} key
 * @param {Content} mine
 * @returns {boolean} Whether it was stored.
 */
function save(key, mine, mergeOnConflict = true) {
  const stored = parseStored(key, storage.get(key));
  const change = { key, base: stored.content, mine, revision: stored.revision + 1 };
  const problem = storage.put(key, textToStore(key, mine, change.revision));
  if (problem) {
    storageProblem = problem;
    unsaved.set(key, change);
    return false;
  }
  unsaved.delete(key);
  if (mergeOnConflict) recentWrites.add(change);
  setTimeout(() => recentWrites.delete(change), CONFLICT_WINDOW);
  return true;
}

storage.listen((key, text) => {
  const { revision } = parseStored(key, text);
  const mine = [...recentWrites].filter((change) => change.key === key);
  if (text === null) for (const change of mine) recentWrites.delete(change);
  const conflicting = revision ? mine.filter((change) => change.revision >= revision) : [];
  if (conflicting.length) {
    const merged = conflicting.reduce((theirs, change) => merge(change.base, change.mine, theirs), contentAt(key));
    write(key, merged);
  }
  emitChange(key);
});
