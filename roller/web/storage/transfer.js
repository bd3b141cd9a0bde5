/** Exports all of this rulebook's saved data as one file, and imports it. Neither needs Python or the games. */

import { FORMAT_VERSION, ID_RANDOM_DIGITS, ID_TIME_DIGITS } from "../protocol/constants.js";
import { checkShape, checkVersion, isObject, isTextMap, parseRecord, parseShallow } from "./formats.js";
import { deepEqual, merge } from "./merge.js";
import { migrate } from "./migrations.js";
import { isGameHidden, visibleCharacters } from "./players-view.js";
import { receivedEntries, records } from "./records.js";
import { visibleFields } from "./secret-rows.js";
import { listContents, read, recordText, writeAll } from "./store.js";

const FORMAT = "roller-rulebook";
/** The limit on an imported file. It is more than a full storage would make at three bytes a character. */
const MAX_FILE_BYTES = 20e6;
const STORAGE_LIMIT_NOTE = "A browser keeps about 5 million characters for all the sites at this address together.";
const FREE_SPACE_ADVICE =
  "Clear the log or delete characters, here or in those sites, or import it in another browser.";
const CHOOSE_AN_EXPORT = "Choose a file made by Export everything.";

/** @type {[keyof StoredKinds, string][]} Each kind of record, and the file's list of them. */
const SECTIONS = [
  ["character", "characters"],
  ["scene", "scenes"],
  ["note", "notes"],
  ["log", "log"],
  ["preference", "preferences"],
];

/**
 * Builds the export file.
 * What cannot be read travels as text, so that a later version still gets it and this file still imports.
 */
export function exportText() {
  const file = {
    format: FORMAT,
    version: FORMAT_VERSION,
    characters: visibleCharacters(),
    scenes: records("scene")
      .filter(({ id }) => !isGameHidden(id))
      .map(({ applied: _, ...scene }) => ({ ...scene, fields: visibleFields(scene) })),
    notes: records("note").filter(({ id }) => !isGameHidden(id)),
    log: [
      ...records("log").filter(({ secret }) => !secret),
      ...receivedEntries().filter(({ id }) => !read(`log:${id}`)),
    ],
    preferences: records("preference").map(withoutHiddenGames),
    unreadable: Object.fromEntries([...listContents()].filter(([, content]) => typeof content === "string")),
  };
  return `${JSON.stringify(file, null, 1)}\n`;
}

/**
 * Returns a preference without what it says of hidden games. The one that has each game's open character names them.
 * @param {StoredKinds["preference"]} preference
 */
function withoutHiddenGames(preference) {
  if (preference.id !== "selected") return preference;
  const shown = Object.entries(preference.values).filter(([game]) => !isGameHidden(game));
  return { ...preference, values: Object.fromEntries(shown) };
}

/**
 * Validates a file, then stores all of it or nothing. Throws an error with a message for the reader.
 * @param {File} file
 * @returns {Promise<{added: (keyof StoredKinds)[], conflictingScenes: SceneRecord[]}>} The kind of each record that brought
 *   something new, and the scenes that differ from this device's, which only the player can choose between.
 */
export async function importFile(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(`This file is too large. ${STORAGE_LIMIT_NOTE} ${CHOOSE_AN_EXPORT}`);
  const { arriving, unreadable } = validateExport(await parseFile(file));
  /** @type {Map<string, Stored | string>} */
  const writes = new Map(Object.entries(unreadable).filter(([key]) => recordText(key) === null));
  const characters = records("character");
  /** @type {Awaited<ReturnType<typeof importFile>>} */
  const { added, conflictingScenes } = { added: [], conflictingScenes: [] };
  const received = new Set(receivedEntries().map(({ id }) => id));
  for (const { kind, record } of arriving) {
    if (kind === "log" && received.has(record.id)) continue;
    const key = /** @type {const} */ (`${kind}:${record.id}`);
    const mine = writes.get(key) ?? read(key) ?? recordText(key);
    const fresh = mine === null ? record : mergeImported(kind, record, mine, characters);
    if (fresh) {
      writes.set(`${kind}:${fresh.id}`, fresh);
      added.push(kind);
    } else if (kind === "scene" && "fields" in record && !deepEqual(record.fields, Object(mine).fields)) {
      conflictingScenes.push(record);
    }
  }
  if (!writeAll(writes)) throw new Error(`There is no room for this file. ${STORAGE_LIMIT_NOTE} ${FREE_SPACE_ADVICE}`);
  return { added, conflictingScenes };
}

/**
 * Reads a file as JSON.
 * @param {File} file
 */
async function parseFile(file) {
  try {
    return parseShallow(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
  } catch (error) {
    const cause = error instanceof TypeError ? "it is not UTF-8 text" : /** @type {Error} */ (error).message;
    throw new Error(`This file cannot be read: ${cause}. ${CHOOSE_AN_EXPORT}`);
  }
}

/**
 * Validates an export, and returns its records.
 * @param {unknown} found
 */
function validateExport(found) {
  if (!isObject(found) || found.format !== FORMAT)
    throw new Error(`This is not a rulebook export. ${CHOOSE_AN_EXPORT}`);
  let where = "This file";
  try {
    const file = migrate("file", checkVersion(found));
    const lists = Object.fromEntries(SECTIONS.map(([, section]) => [section, Array.isArray]));
    checkShape(file, { ...lists, unreadable: isTextMap });
    const arriving = SECTIONS.flatMap(([kind, section]) =>
      /** @type {unknown[]} */ (file[section]).map((record, index) => {
        where = `Item ${index + 1} of "${section}"`;
        return { kind, record: parseRecord(kind, record) };
      }),
    );
    return { arriving, unreadable: /** @type {Values} */ (file.unreadable) };
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw new Error(`${where} cannot be read. ${message} Fix the file, or export it again.`);
  }
}

/**
 * Decides what to store for an imported record whose key is in use.
 * An import replaces nothing. A character that has changed here arrives as a copy, a note goes under the one that is
 * here, a preference gains only what it lacks, and a scene or a log entry stays as it is.
 * @param {keyof StoredKinds} kind
 * @param {Stored} record
 * @param {Stored | string} mine What has its key already.
 * @param {CharacterRecord[]} characters
 * @returns {Stored | null} What to store, if anything.
 */
function mergeImported(kind, record, mine, characters) {
  if (kind === "character" && "game" in record && "fields" in record) {
    const known = characters.some(({ game, fields }) => game === record.game && deepEqual(fields, record.fields));
    return known ? null : { ...record, id: newId() };
  }
  if (typeof mine === "string" || kind === "log" || kind === "scene") return null;
  if ("text" in mine && "text" in record) {
    if (mine.text.includes(record.text)) return null;
    return { ...mine, text: record.text.includes(mine.text) ? record.text : `${mine.text}\n\n${record.text}` };
  }
  const merged = merge(/** @type {Stored | null} */ (null), record, mine);
  return deepEqual(merged, mine) ? null : merged;
}

/** Makes a record id that sorts by time, like Python's. */
function newId() {
  const time = Date.now().toString(16).padStart(ID_TIME_DIGITS, "0");
  const digits = Array.from(crypto.getRandomValues(new Uint8Array(ID_RANDOM_DIGITS)), (byte) =>
    (byte % 16).toString(16),
  );
  return time + digits.join("");
}
