/** Everything that a browser keeps for this rulebook, as one file and back. Neither way needs Python or the games. */
import { checkShape, isObject, isTextMap, upToDate, versioned } from "./formats.js";
import { parseShallow } from "./json.js";
import { merge, same } from "./merge.js";
import { migrated, VERSION } from "./migrations.js";
import { records } from "./records.js";
import { contents, read, textAt, writeAll } from "./store.js";

const FORMAT = "roller-rulebook";
/** Bytes. No export is as large: it is what a full storage would make at three bytes a character, and some more. */
const LARGEST_FILE = 20e6;
const ROOM = "A browser keeps about 5 million characters for all the sites at this address together.";
const MAKE_ROOM = "Clear the log or delete characters, here or in those sites, or import it in another browser.";
const CHOOSE_AN_EXPORT = "Choose a file made by Export everything.";

/** @type {[keyof StoredKinds, string][]} Each kind of record, and the file's list of them. */
const SECTIONS = [
  ["character", "characters"],
  ["scene", "scenes"],
  ["note", "notes"],
  ["log", "log"],
  ["preference", "preferences"],
];

/** What cannot be read travels as text, so that a later version still gets it and this file still imports. */
export function exportText() {
  const file = {
    format: FORMAT,
    version: VERSION,
    ...Object.fromEntries(SECTIONS.map(([kind, section]) => [section, records(kind)])),
    scenes: records("scene").map(({ applied: _, ...scene }) => scene),
    unreadable: Object.fromEntries([...contents()].filter(([, content]) => typeof content === "string")),
  };
  return `${JSON.stringify(file, null, 1)}\n`;
}

/**
 * The whole file is checked, and then stored whole or not at all. A refusal is an error with a message for the reader.
 * @param {File} file
 * @returns {Promise<{added: (keyof StoredKinds)[], setAside: SceneRecord[]}>} The kind of each record that brought
 *   something new, and the scenes that differ from this device's, which only the player can choose between.
 */
export async function importFile(file) {
  if (file.size > LARGEST_FILE) throw new Error(`This file is too large. ${ROOM} ${CHOOSE_AN_EXPORT}`);
  const { arriving, unreadable } = recordsIn(await parseFile(file));
  /** @type {Map<string, Stored | string>} */
  const writes = new Map(Object.entries(unreadable).filter(([key]) => textAt(key) === null));
  const characters = records("character");
  /** @type {Awaited<ReturnType<typeof importFile>>} */
  const { added, setAside } = { added: [], setAside: [] };
  for (const { kind, record } of arriving) {
    const key = /** @type {const} */ (`${kind}:${record.id}`);
    const mine = writes.get(key) ?? read(key) ?? textAt(key);
    const fresh = mine === null ? record : addition(kind, record, mine, characters);
    if (fresh) {
      writes.set(`${kind}:${fresh.id}`, fresh);
      added.push(kind);
    } else if (kind === "scene" && "fields" in record && !same(record.fields, Object(mine).fields)) {
      setAside.push(record);
    }
  }
  if (!writeAll(writes)) throw new Error(`There is no room for this file. ${ROOM} ${MAKE_ROOM}`);
  return { added, setAside };
}

/** @param {File} file */
async function parseFile(file) {
  try {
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
    const file = migrated("file", versioned(found));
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
 * here, a preference gains only what it lacks, and a scene or a log entry stays as it is.
 * @param {keyof StoredKinds} kind
 * @param {Stored} record
 * @param {Stored | string} mine What has its key already.
 * @param {CharacterRecord[]} characters
 * @returns {Stored | null} What to store, if anything.
 */
function addition(kind, record, mine, characters) {
  if (kind === "character" && "game" in record && "fields" in record) {
    const known = characters.some(({ game, fields }) => game === record.game && same(fields, record.fields));
    return known ? null : { ...record, id: newId() };
  }
  if (typeof mine === "string" || kind === "log" || kind === "scene") return null;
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
