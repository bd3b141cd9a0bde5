/** Reading and changing each kind of stored record. */
import { site } from "../runtime/site.js";
import { onDevice } from "./device.js";
import { VERSION } from "./migrations.js";
import { contents, read, reportUnreadable, write } from "./store.js";

/** How many deleted characters the log can bring back, however old their entries are. */
const DELETIONS_KEPT = 20;

/** @typedef {"added" | "undone" | "removed"} LogEvent */
/** @type {[LogEvent, (entry: LogEntry) => void][]} */
const logListeners = [];

/**
 * Calls back at once for what this tab does to the log. An import is not among it.
 * @param {LogEvent} event
 * @param {(entry: LogEntry) => void} listener
 */
export function onLog(event, listener) {
  logListeners.push([event, listener]);
}

/**
 * @param {LogEvent} event
 * @param {LogEntry} entry
 */
function tell(event, entry) {
  for (const [wanted, listener] of logListeners) if (wanted === event) listener(entry);
}

/**
 * @template {keyof StoredKinds} Kind
 * @param {Kind} kind
 * @returns {StoredKinds[Kind][]} By id, which for characters is oldest first.
 */
export function records(kind) {
  const found = [...contents(`${kind}:`).values()];
  const readable = found.filter((content) => typeof content !== "string");
  if (readable.length < found.length) reportUnreadable();
  return /** @type {StoredKinds[Kind][]} */ (readable);
}

/** @returns {StoredKinds["log"][]} The latest to be added comes first, whatever the clock said. */
export function logEntries() {
  return records("log").sort(byPlace);
}

/** @returns {StoredKinds["log"][]} The others' rolls at a live table, in the same order. */
export function heardEntries() {
  return onDevice("heard-log")?.entries ?? [];
}

/**
 * @param {StoredKinds["log"]} first
 * @param {StoredKinds["log"]} second
 */
export function byPlace(first, second) {
  return placeOf(second) - placeOf(first) || (first.id < second.id ? 1 : -1);
}

/** @param {LogEntry} entry It replaces one with the same id, and goes after all that this device has seen. */
export function addToLog(entry) {
  const earlier = logEntries().filter(({ id }) => id !== entry.id);
  const latest = Math.max(-1, ...[...earlier.slice(0, 1), ...heardEntries().slice(0, 1)].map(placeOf));
  const order = Math.max(entry.time + (onDevice("table-clock")?.behind ?? 0), latest + 1);
  write(`log:${entry.id}`, order === entry.time ? entry : { ...entry, order });
  const spared = earlier.filter(restoresCharacter).slice(0, DELETIONS_KEPT);
  removeFromLog(earlier.slice(site.logLimit - 1).filter((old) => !spared.includes(old)));
  tell("added", entry);
}

/** @param {LogEntry[]} entries */
export function removeFromLog(entries) {
  for (const entry of entries) {
    write(`log:${entry.id}`, null);
    tell("removed", entry);
  }
}

/** @param {string} id A log entry's. */
export function markUndone(id) {
  const entry = read(`log:${id}`);
  if (!entry || entry.undone) return;
  write(`log:${id}`, { ...entry, undone: true });
  tell("undone", entry);
}

/**
 * Whether this entry holds the only copy of a deleted character.
 * @param {LogEntry} entry
 */
export function restoresCharacter({ undo, undone }) {
  return !undone && undo?.changes.name?.[1] === null;
}

/** @param {StoredKinds["log"]} entry */
function placeOf(entry) {
  return entry.order ?? entry.time;
}

/**
 * @param {string} id
 * @returns {Values}
 */
export function preference(id) {
  return read(`preference:${id}`)?.values ?? {};
}

/**
 * @param {string} id
 * @param {Values} values These are added to what it has.
 */
export function prefer(id, values) {
  write(`preference:${id}`, { version: VERSION, id, values: { ...preference(id), ...values } });
}

/** @param {string} id */
export function note(id) {
  return read(`note:${id}`)?.text ?? "";
}

/**
 * @param {string} id
 * @param {string} text
 */
export function keepNote(id, text) {
  write(`note:${id}`, text ? { version: VERSION, id, text } : null);
}
