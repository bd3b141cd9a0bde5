/**
 * How a record or a file of an older version becomes today's. Everything that is read comes through formats.js, and so
 * through here. What depends on a game's sheet is in play/migrations.py.
 */

export const VERSION = 2;

/**
 * @param {keyof StoredKinds | "file"} kind
 * @param {Record<string, unknown>} found Its version is one that this site knows.
 * @returns {Record<string, unknown>}
 */
export function migrated(kind, found) {
  const today = { ...found, version: VERSION };
  if (found.version !== 1) return today;
  if (kind === "file") return { scenes: [], notes: [], ...today };
  return kind === "log" ? { ...today, game: gameOf(found), typed: false, against: "" } : today;
}

/**
 * A log entry of version 1 names its game only in passing.
 * @param {Record<string, unknown>} entry
 */
function gameOf({ again, undo }) {
  const names = [again, undo].map(Object).flatMap((part) => [part.game, part.mechanic]);
  return names.find((name) => typeof name === "string")?.split(".")[0] ?? "";
}
