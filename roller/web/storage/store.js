/**
 * The records in the browser's storage, apart for each site path.
 *
 * What cannot be read is never replaced. What cannot be written is held in memory, where an export still finds it, and
 * is tried again. A change that meets another tab's is merged with it, field by field. Whoever wants to know of a
 * change listens with `onChange`: storage knows none of them.
 */

import { root } from "../runtime/site.js";
import { isKind, upToDate } from "./formats.js";
import { merge, same } from "./merge.js";
import { Shelf } from "./shelf.js";

/** Milliseconds within which another tab may still write without having seen what this one wrote. */
export const CROSSING = 5000;

/** @typedef {Stored | string | null} Content Text is what cannot be read, and null is nothing. */
/** @typedef {{base: Content, mine: Content}} Write */

const shelf = new Shelf(`roller:${root.pathname}:`);
const changes = new EventTarget();
/** @type {Map<string, Write>} */
const held = new Map();
/** @type {Set<Write & {key: string, revision: number}>} */
const justWritten = new Set();
let obstacle = "";
let metUnreadable = false;

/**
 * @param {string} key Its kind and its id, as in "character:19b5".
 * @returns {string | null} It differs whenever the record does.
 */
export function textAt(key) {
  return held.has(key) ? asText(contentAt(key)) : shelf.get(key);
}

/**
 * @template {keyof StoredKinds} Kind
 * @param {`${Kind}:${string}`} key
 * @returns {StoredKinds[Kind] | null} Null too for a record that is damaged or from a newer version.
 */
export function read(key) {
  const content = contentAt(key);
  return typeof content === "string" ? null : /** @type {StoredKinds[Kind] | null} */ (content);
}

/** @returns {Map<string, Stored | string>} By key, in order. What cannot be read is there as its text. */
export function contents(start = "") {
  const keys = [...new Set([...held.keys(), ...shelf.keys()])].filter((key) => key.startsWith(start)).sort();
  const pairs = keys.map((key) => /** @type {const} */ ([key, contentAt(key)]));
  return new Map(pairs.flatMap(([key, content]) => (content === null ? [] : [[key, content]])));
}

/**
 * @param {string} key
 * @param {Content} content Text is stored as it is, and null removes the record.
 */
export function write(key, content, { mergeIfCrossed = true } = {}) {
  const before = contentAt(key);
  if (typeof before === "string") return reportUnreadable();
  if (same(before, content)) return;
  if (save(key, content, mergeIfCrossed)) saveHeld();
  announce("held");
  announce(key);
  announce(`written-${key}`);
}

/**
 * Stores all of these, or if they do not fit, none. Where storage is blocked they are held, like any other change.
 * @param {Map<string, Stored | string>} arriving
 * @returns {boolean} Whether there was room.
 */
export function writeAll(arriving) {
  const before = new Map([...arriving.keys()].map((key) => [key, shelf.get(key)]));
  const isFull = [...arriving].some(([key, content]) => shelf.put(key, textOf(key, content)) === "full");
  if (isFull) {
    // What was added goes first, to leave room for what is put back.
    for (const [key, text] of before) if (text === null) shelf.put(key, null);
    for (const [key, text] of before) if (text !== null) shelf.put(key, text);
    return false;
  }
  for (const [key, content] of arriving) {
    if (shelf.get(key) === null) write(key, content);
    else held.delete(key);
    announce(key);
  }
  return true;
}

/** @returns {string} "full" or "blocked" while changes are held in memory, and else nothing. */
export function whyHeld() {
  return held.size ? obstacle : "";
}

export function saveHeld() {
  if (!held.size) return;
  for (const key of held.keys()) save(key, contentAt(key));
  if (!held.size) announce("held");
}

/** @returns {boolean} Whether a record has been met that is damaged or from a newer version. */
export function hasUnreadable() {
  return metUnreadable;
}

export function reportUnreadable() {
  if (metUnreadable) return;
  metUnreadable = true;
  announce("unreadable");
}

/**
 * Calls back after records of a kind change, in this tab or another. A burst of changes makes one call.
 * @param {string} kind With "written-" before it, only this tab's changes count. "held" follows `whyHeld`.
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

/** @param {string} key */
export function announce(key) {
  changes.dispatchEvent(new Event(key.split(":")[0]));
}

/** @param {string} key */
function contentAt(key) {
  const { content } = parsed(key, shelf.get(key));
  const change = held.get(key);
  return change ? merge(change.base, change.mine, content) : content;
}

/**
 * Each write counts the record's `revision` up, so two tabs that wrote from the same start can tell.
 * @param {string} key
 * @param {string | null} text
 * @returns {{content: Content, revision: number}}
 */
function parsed(key, text) {
  const [kind] = key.split(":");
  try {
    const { revision, ...found } = JSON.parse(text ?? "");
    if (isKind(kind) && key === `${kind}:${found.id}`)
      return { content: upToDate(kind, found), revision: +revision || 0 };
  } catch {
    // It is nothing, or it stays text.
  }
  return { content: text, revision: 0 };
}

/** @param {Content | object} content */
function asText(content) {
  return content && typeof content === "object" ? JSON.stringify(content) : content;
}

/**
 * @param {string} key
 * @param {Content} content
 * @returns {string | null} As it is to be stored.
 */
function textOf(key, content, revision = parsed(key, shelf.get(key)).revision + 1) {
  return asText(content && typeof content === "object" ? { ...content, revision } : content);
}

/**
 * @param {string} key
 * @param {Content} mine
 * @returns {boolean} Whether it was stored.
 */
function save(key, mine, mergeIfCrossed = true) {
  const stored = parsed(key, shelf.get(key));
  const change = { key, base: stored.content, mine, revision: stored.revision + 1 };
  const refusal = shelf.put(key, textOf(key, mine, change.revision));
  if (refusal) {
    obstacle = refusal;
    held.set(key, change);
    return false;
  }
  held.delete(key);
  if (mergeIfCrossed) justWritten.add(change);
  setTimeout(() => justWritten.delete(change), CROSSING);
  return true;
}

shelf.listen((key, text) => {
  const { revision } = parsed(key, text);
  const mine = [...justWritten].filter((change) => change.key === key);
  if (text === null) for (const change of mine) justWritten.delete(change);
  const crossed = revision ? mine.filter((change) => change.revision >= revision) : [];
  if (crossed.length) {
    const merged = crossed.reduce((theirs, change) => merge(change.base, change.mine, theirs), contentAt(key));
    write(key, merged);
  }
  announce(key);
});
