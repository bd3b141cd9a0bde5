/** Reads and changes each kind of stored record. */

import { FORMAT_VERSION } from "../protocol/constants.js";
import { site } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "./device.js";
import { clockOffset } from "./live-table.js";
import { listContents, read, reportUnreadable, write } from "./store.js";

/** How many deleted characters the log can bring back, however old their entries are. */
const DELETIONS_KEPT = 20;
/** How much of a live table's log is kept: room for a long evening, in entries and in characters. */
const TABLE_LOG = { entries: 1500, length: 1_000_000 };

/** @typedef {"added" | "undone" | "removed"} LogEvent */
/** @type {[LogEvent, (entry: LogEntry) => void][]} */
const logListeners = [];

/**
 * Listens for this tab's changes to the log, synchronously. Imports do not count.
 * @param {LogEvent} event
 * @param {(entry: LogEntry) => void} listener
 */
export function onLog(event, listener) {
  logListeners.push([event, listener]);
}

/**
 * Calls the listeners of a log event.
 * @param {LogEvent} event
 * @param {LogEntry} entry
 */
function emitLogEvent(event, entry) {
  for (const [wanted, listener] of logListeners) if (wanted === event) listener(entry);
}

/**
 * Lists the readable records of one kind.
 * @template {keyof StoredKinds} Kind
 * @param {Kind} kind
 * @returns {StoredKinds[Kind][]} By id, which for characters is oldest first.
 */
export function records(kind) {
  const found = [...listContents(`${kind}:`).values()];
  const readable = found.filter((content) => typeof content !== "string");
  if (readable.length < found.length) reportUnreadable();
  return /** @type {StoredKinds[Kind][]} */ (readable);
}

/**
 * Lists the log, latest added first, whatever the clock said.
 * @returns {StoredKinds["log"][]}
 */
export function logEntries() {
  return records("log").sort(newestFirst);
}

/**
 * Lists a live table's rolls that are not in the log, latest first: the others', and this device's oldest.
 * @returns {StoredKinds["log"][]}
 */
export function receivedEntries() {
  return getDeviceValue("heard-log")?.entries ?? [];
}

/**
 * Adds to the received entries, or replaces those with the same ids. The oldest go when there is no more room.
 * @param {StoredKinds["log"][]} changed
 */
export function storeReceived(changed) {
  if (!changed.length) return;
  const byId = new Map([...receivedEntries(), ...changed].map((entry) => [entry.id, entry]));
  let length = 0;
  const entries = [...byId.values()].sort(newestFirst).filter((entry, index) => {
    length += JSON.stringify(entry).length;
    return index < TABLE_LOG.entries && length <= TABLE_LOG.length;
  });
  setDeviceValue("heard-log", { entries });
}

/**
 * Compares log entries for sorting.
 * @param {StoredKinds["log"]} first
 * @param {StoredKinds["log"]} second
 */
export function newestFirst(first, second) {
  return sortOrder(second) - sortOrder(first) || (first.id < second.id ? 1 : -1);
}

/**
 * Adds an entry after all that this device has seen, and trims the log. It replaces one with the same id.
 * @param {LogEntry} entry
 */
export function addToLog(entry) {
  const earlier = logEntries().filter(({ id }) => id !== entry.id);
  const latest = Math.max(-1, ...[...earlier.slice(0, 1), ...receivedEntries().slice(0, 1)].map(sortOrder));
  const order = Math.max(entry.time + clockOffset(), latest + 1);
  write(`log:${entry.id}`, order === entry.time ? entry : { ...entry, order });
  const restorable = earlier.filter(restoresCharacter).slice(0, DELETIONS_KEPT);
  const surplus = earlier.slice(site.logLimit - 1).filter((old) => !restorable.includes(old));
  const madeAtTable = surplus.filter(({ id, secret }) => !secret && getDeviceValue(`table-roll:${id}`));
  storeReceived(madeAtTable.map((old) => ({ ...old, again: null, undo: null })));
  removeFromLog(surplus);
  emitLogEvent("added", entry);
}

/**
 * Deletes log entries.
 * @param {LogEntry[]} entries
 */
export function removeFromLog(entries) {
  for (const entry of entries) {
    write(`log:${entry.id}`, null);
    emitLogEvent("removed", entry);
  }
}

/**
 * Marks a log entry as undone.
 * @param {string} id A log entry's.
 */
export function markUndone(id) {
  const entry = read(`log:${id}`);
  if (!entry) storeReceived(receivedEntries().flatMap((each) => (each.id === id ? { ...each, undone: true } : [])));
  if (!entry || entry.undone) return;
  write(`log:${id}`, { ...entry, undone: true });
  emitLogEvent("undone", entry);
}

/**
 * Whether this entry holds the only copy of a deleted character.
 * @param {LogEntry} entry
 */
export function restoresCharacter({ undo, undone }) {
  return !undone && undo?.changes.name?.[1] === null;
}

/**
 * Returns the number that an entry is sorted by.
 * @param {StoredKinds["log"]} entry
 */
function sortOrder(entry) {
  return entry.order ?? entry.time;
}

/**
 * Reads a preference's values.
 * @param {string} id
 * @returns {Values}
 */
export function getPreference(id) {
  return read(`preference:${id}`)?.values ?? {};
}

/**
 * Updates a preference.
 * @param {string} id
 * @param {Values} values These are added to what it has.
 */
export function updatePreference(id, values) {
  write(`preference:${id}`, { version: FORMAT_VERSION, id, values: { ...getPreference(id), ...values } });
}

/**
 * Returns the character whose sheet is open in a game: the selected one, or else the oldest.
 * @param {string} game
 * @returns {CharacterRecord | undefined}
 */
export function openCharacter(game) {
  const own = records("character").filter((each) => each.game === game);
  return own.find(({ id }) => id === getPreference("selected")[game]) ?? own[0];
}

/**
 * Reads the GM's notes for a game.
 * @param {string} id
 */
export function getNote(id) {
  return read(`note:${id}`)?.text ?? "";
}

/**
 * Writes the GM's notes for a game. Empty text deletes them.
 * @param {string} id
 * @param {string} text
 */
export function setNote(id, text) {
  write(`note:${id}`, text ? { version: FORMAT_VERSION, id, text } : null);
}
