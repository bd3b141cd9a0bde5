/** Everything that a browser keeps for this rulebook, as one file and back. Neither way needs Python or the games. */
import { saveFile } from "../page/sharing.js";
import { keepOnDevice } from "./device.js";
import { checkShape, isObject, isTextMap, upToDate, VERSION, versioned } from "./formats.js";
import { parseShallow } from "./json.js";
import { merge, same } from "./merge.js";
import { records } from "./records.js";
import { contents, read, textAt, write } from "./store.js";

const FORMAT = "roller-rulebook";
const MEGABYTES = 10;
const CHOOSE_AN_EXPORT = "Choose a file made by Export everything.";

/** @type {[keyof StoredKinds, string][]} Each kind of record, and the file's list of them. */
const SECTIONS = [
  ["character", "characters"],
  ["scene", "scenes"],
  ["note", "notes"],
  ["log", "log"],
  ["preference", "preferences"],
];
const NOT_IN_VERSION_1 = { scenes: [], notes: [] };

/** What cannot be read travels as text, so that a later version still gets it and this file still imports. */
export function exportEverything() {
  const file = {
    format: FORMAT,
    version: VERSION,
    ...Object.fromEntries(SECTIONS.map(([kind, section]) => [section, records(kind)])),
    unreadable: Object.fromEntries([...contents()].filter(([, content]) => typeof content === "string")),
  };
  const name = `rulebook-${new Date().toISOString().slice(0, 10)}.json`;
  saveFile(name, "application/json", `${JSON.stringify(file, null, 1)}\n`);
  keepOnDevice("exported", { time: Date.now(), changes: 0, reminded: 0 });
}

/**
 * The whole file is checked before anything is stored. A refusal is an error with a message for the reader.
 * @param {File} file
 * @returns {Promise<(keyof StoredKinds)[]>} The kind of each record that brought something new.
 */
export async function importFile(file) {
  const { arriving, unreadable } = recordsIn(await parseFile(file));
  for (const [key, text] of Object.entries(unreadable)) if (textAt(key) === null) write(key, text);
  return arriving.flatMap(({ kind, record }) => {
    const added = addition(kind, record);
    if (added) write(`${kind}:${added.id}`, added);
    return added ? [kind] : [];
  });
}

/** @param {File} file */
async function parseFile(file) {
  try {
    if (file.size > MEGABYTES * 1e6) throw new Error(`it is past the limit of ${MEGABYTES} MB`);
    return parseShallow(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
  } catch (error) {
    const cause = error instanceof TypeError ? "it is not UTF-8 text" : /** @type {Error} */ (error).message;
    throw new Error(`This file cannot be read: ${cause}. ${CHOOSE_AN_EXPORT}`);
  }
}

/** @param {unknown} found */
function recordsIn(found) {
  if (!isObject(found) || found.format !== FORMAT)
    throw new Error(`This is not a rulebook export. ${CHOOSE_AN_EXPORT}`);
  let where = "This file";
  try {
    /** @type {Record<string, unknown>} */
    const file = { ...NOT_IN_VERSION_1, ...versioned(found) };
    const lists = Object.fromEntries(SECTIONS.map(([, section]) => [section, Array.isArray]));
    checkShape(file, { ...lists, unreadable: isTextMap });
    const arriving = SECTIONS.flatMap(([kind, section]) =>
      /** @type {unknown[]} */ (file[section]).map((record, index) => {
        where = `Item ${index + 1} of "${section}"`;
        return { kind, record: upToDate(kind, record) };
      }),
    );
    return { arriving, unreadable: /** @type {Values} */ (file.unreadable) };
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw new Error(`${where} cannot be read. ${message} Mend the file, or export it again.`);
  }
}

/**
 * An import replaces nothing. A character that has changed here arrives as a copy, a note goes under the one that is
 * here, and any other record gains only what it lacks.
 * @param {keyof StoredKinds} kind
 * @param {Stored} record
 * @returns {Stored | null} What to store, if anything.
 */
function addition(kind, record) {
  const key = /** @type {const} */ (`${kind}:${record.id}`);
  if (textAt(key) === null) return record;
  if (kind === "character" && "game" in record && "fields" in record) {
    const known = records(kind).some(({ game, fields }) => game === record.game && same(fields, record.fields));
    return known ? null : { ...record, id: newId() };
  }
  const mine = read(key);
  if (!mine || kind === "log") return null;
  if ("text" in mine && "text" in record) {
    if (mine.text.includes(record.text)) return null;
    return { ...mine, text: record.text.includes(mine.text) ? record.text : `${mine.text}\n\n${record.text}` };
  }
  const merged = merge(/** @type {Stored | null} */ (null), record, mine);
  return same(merged, mine) ? null : merged;
}

/** Like Python's ids, it sorts by time. */
function newId() {
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return Date.now().toString(16).padStart(11, "0") + random.toString(16).padStart(8, "0");
}
