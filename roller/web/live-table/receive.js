/**
 * Stores the snapshots that other devices send.
 *
 * Each snapshot is complete and has a counter, so they may be lost, late or repeated. Nothing here changes this
 * device's characters or notes, or a player's own scene. A proposal only waits to be accepted.
 */

import { MAX_NAME_LENGTH } from "../protocol/constants.js";
import { root } from "../runtime/site.js";
import { deviceBackend } from "../storage/backends.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { deviceId, isGmOf, ownCounters, tableNow } from "../storage/live-table.js";
import { updateProposals } from "../storage/proposals.js";
import { receivedEntries, storeReceived } from "../storage/records.js";
import { freeSeat, saveSeat } from "./seats.js";
import { markDropped, syncScene } from "./shared-scene.js";

/**
 * Stores what is new in a snapshot.
 * @param {LiveTable} table
 * @param {string} author A public key, whose signature has been checked.
 * @param {Snapshot | null} snapshot Null for one from a newer site.
 * @param {NostrEvent} [event]
 */
export function receiveSnapshot(table, author, snapshot, event) {
  if (author === table.me) {
    if (snapshot) recoverCounters(snapshot);
    return;
  }
  const [source, isGm] = [deviceId(author), author === table.gm];
  if (!isGm && getDeviceValue("table-gm")?.removed?.includes(source)) return;
  const last = getDeviceValue(`table-seat:${source}`);
  const heard = event ? event.created_at * 1000 : tableNow();
  if (!snapshot) {
    saveSeat(table, source, { counter: 0, ...last, heard, newer: true });
    return;
  }
  const { rolls, sheet, scene, gm, playing, ...rest } = snapshot;
  if (snapshot.counter <= (last?.counter ?? 0)) {
    if (last) receiveRolls(source, rolls);
    return;
  }
  const name = String(sheet?.fields.name ?? (rest.left ? last?.name : "") ?? "").slice(0, MAX_NAME_LENGTH);
  const seat = isGm
    ? { ...rest, heard, requests: [], scene, event }
    : { ...rest, heard, name, sheet, ...(isGmOf(table) && { event }) };
  if (!saveSeat(table, source, seat)) return;
  receiveRolls(source, rolls);
  if (isGm) {
    setDeviceValue("table-gm", gm ?? {});
    for (const removed of gm?.removed ?? []) if (removed !== source) freeSeat(removed);
    if (playing) followGame(table, playing);
  }
  syncScene(table);
  markDropped();
  updateProposals(deviceBackend);
}

/**
 * Moves this device to the game that the GM is playing.
 * @param {LiveTable} table It is changed, so that the rest of this session plays that game too.
 * @param {NonNullable<Snapshot["playing"]>} playing
 */
function followGame(table, { game, page }) {
  if (game === table.game) return;
  const address = new URL(`./${page}`, root).href;
  Object.assign(table, { game, page: address.startsWith(root.href) ? address : root.href });
  setDeviceValue("table", table);
}

/**
 * Adds another device's rolls to the received log.
 * A roll never changes, except to be undone. So even a snapshot that comes late may bring one that was missed.
 * @param {string} source
 * @param {Snapshot["rolls"]} rolls
 */
function receiveRolls(source, rolls) {
  const known = new Map(receivedEntries().map((entry) => [entry.id, entry]));
  const arriving = rolls.map((roll) => ({
    ...roll,
    id: `${roll.id}-${source}`,
    time: Math.min(roll.time, tableNow()),
  }));
  const changedRolls = arriving.filter(({ id, undone }) => !known.has(id) || (undone && !known.get(id)?.undone));
  storeReceived(changedRolls.map((roll) => ({ ...(known.get(roll.id) ?? roll), undone: roll.undone })));
}

/**
 * Restores this device's counters from its own snapshot, which is ahead of them only if storage was full.
 * @param {Snapshot} snapshot
 */
function recoverCounters({ counter, requests }) {
  const mine = ownCounters();
  if (counter <= mine.counter) return;
  const numbered = Math.max(mine.numbered, ...requests.map(({ number }) => number));
  setDeviceValue("table-mine", { counter, numbered, text: "" });
}
