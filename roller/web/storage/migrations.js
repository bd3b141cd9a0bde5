/**
 * Migrates records and files of older versions. formats.js calls it for everything that is read.
 * Migrations that depend on a game's sheet are in play/migrations.py.
 */

import { FORMAT_VERSION } from "../protocol/constants.js";

/**
 * Converts a record or file to the current version.
 * @param {keyof StoredKinds | "file"} kind
 * @param {Record<string, unknown>} found Its version is one that this site knows.
 * @returns {Record<string, unknown>}
 */
export function migrate(kind, found) {
  const current = { ...found, version: FORMAT_VERSION };
  if (found.version !== 1) return current;
  if (kind === "file") return { scenes: [], notes: [], ...current };
  return kind === "log" ? { ...current, game: gameOf(found), typed: false, against: "" } : current;
}

/**
 * Finds the game of a version 1 log entry, which names it only inside `again` or `undo`.
 * @param {Record<string, unknown>} entry
 */
function gameOf({ again, undo }) {
  const names = [again, undo].map(Object).flatMap((part) => [part.game, part.mechanic]);
  return names.find((name) => typeof name === "string")?.split(".")[0] ?? "";
}
