/** Removes what the GM's edition has left in this device's storage. */
import { GM_EDITION_SUFFIX } from "../runtime/site.js";
import { deviceKeys, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { tableRole } from "../storage/live-table.js";
import { secretGames } from "../storage/players-view.js";
import { ownProposals } from "../storage/proposals.js";
import { records, removeFromLog } from "../storage/records.js";
import { isSceneUnseen, mentions, secretRows, withoutSecretRows } from "../storage/secret-rows.js";
import { read, write } from "../storage/store.js";

const isFromGmEdition = (/** @type {string} */ key) => key.endsWith(GM_EDITION_SUFFIX);
const keysStarting = (/** @type {string} */ prefix) => /** @type {(keyof DeviceValues)[]} */ (deviceKeys(prefix));

/** Removes the secrets from the storage that all tabs share. */
export function forgetSecrets() {
  for (const game of secretGames()) removeGame(game);
  const offered = ownProposals({ getDeviceValue }).filter(({ secret }) => !secret);
  setDeviceValue("proposals", offered.length ? { offered } : null);
  // The players at a live table have seen its enemies, and are in the middle of fighting them.
  for (const scene of records("scene")) if (isSceneUnseen(scene.id)) removeSecretRows("scene", scene);
  for (const character of records("character")) removeSecretRows("character", character);
  removeFromLog(records("log").filter(({ secret }) => secret));
  const settings = getDeviceValue("table-gm");
  if (settings && tableRole() === "gm") setDeviceValue("table-gm", { ...settings, handouts: [] });
  for (const key of keysStarting("").filter(isFromGmEdition)) setDeviceValue(key, null);
}

/** Whether locking would delete a character or notes, which only a game with a secret sheet loses. */
export function wouldLoseWork() {
  const games = secretGames();
  return records("character").some(({ game }) => games.includes(game)) || games.some((game) => read(`note:${game}`));
}

/**
 * Removes all that is stored for a game. Its characters hold the words of its sheet, and its keys hold its name.
 * @param {string} game
 */
function removeGame(game) {
  const characters = records("character").filter((each) => each.game === game);
  const ids = characters.map(({ id }) => id);
  for (const key of [`scene:${game}`, `note:${game}`, ...ids.map((id) => `character:${id}`)]) write(key, null);
  const selected = read("preference:selected");
  if (selected) {
    const { [game]: _, ...values } = selected.values;
    write("preference:selected", { ...selected, values }, { mergeOnConflict: false });
  }
  for (const key of ["settings:", "typed:", "linked:"].flatMap(keysStarting)) {
    const [, owner] = key.split(":");
    if (owner === game || ids.includes(owner)) setDeviceValue(key, null);
  }
}

/**
 * Removes a record's secret rows, and any open question, offered change or cached sheet that names one.
 * @param {"scene" | "character"} kind
 * @param {SceneRecord | CharacterRecord} record
 */
function removeSecretRows(kind, record) {
  const rows = secretRows(record.fields);
  if (!rows.length) return;
  write(`${kind}:${record.id}`, { ...record, fields: withoutSecretRows(record.fields) }, { mergeOnConflict: false });
  for (const key of ["unfinished:", "proposals", "drawn:"].flatMap(keysStarting)) {
    if (mentions(getDeviceValue(key), rows)) setDeviceValue(key, null);
  }
}

/** Removes what only this tab keeps. */
export function forgetThisTab() {
  for (const key of Object.keys(sessionStorage)) if (isFromGmEdition(key)) sessionStorage.removeItem(key);
}
