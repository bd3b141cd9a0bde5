/**
 * Stores the snapshots that other devices send.
 *
 * Each snapshot is complete and has a counter, so they may be lost, late or repeated. Nothing here changes this
 * device's characters, notes or log, or a player's own scene.
 */

import { MAX_NAME_LENGTH } from "../protocol/constants.js";
import { deviceEntries, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { newestFirst, receivedEntries } from "../storage/records.js";
import { withRequests } from "../storage/scene-changes.js";
import { applyToScene } from "../storage/scenes.js";
import { read } from "../storage/store.js";
import { deviceId, seats, tableNow } from "../storage/table.js";
import { allowedRequests } from "./snapshots.js";

const MAX_SEATS = 40;
/** Characters of storage that the others may take between them. */
const MAX_SEAT_STORAGE = 1_000_000;
const MAX_RECEIVED_ROLLS = 200;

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
  const last = getDeviceValue(`table-seat:${source}`);
  if (!snapshot) {
    saveSeat(source, { counter: 0, ...last, newer: true }, isGm);
    return;
  }
  const { rolls, sheet, scene, gm, ...rest } = snapshot;
  if (snapshot.counter <= (last?.counter ?? 0)) {
    if (last) receiveRolls(source, rolls);
    return;
  }
  const isGmDevice = table.me === table.gm;
  const gameSheet = sheet?.game === table.game ? sheet : undefined;
  const seat = isGm
    ? { ...rest, requests: [], scene, event }
    : {
        ...rest,
        name: String(gameSheet?.fields.name ?? "").slice(0, MAX_NAME_LENGTH),
        ...(isGmDevice && { sheet: gameSheet, event }),
      };
  if (!saveSeat(source, seat, isGm)) return;
  receiveRolls(source, rolls);
  if (isGm) setDeviceValue("table-gm", gm ?? {});
  syncScene(table);
}

/**
 * Applies the players' pending requests to the scene.
 * The GM's device applies each request to its own scene. A player sees the GM's with every request that it has not had
 * yet, so the fight goes on while the GM's phone sleeps.
 * @param {LiveTable} table
 */
export function syncScene(table) {
  if (table.me === table.gm) {
    for (const [source, { requests = [] }] of seats()) {
      applyToScene(
        table.game,
        source,
        allowedRequests(read(`scene:${table.game}`) ?? { fields: {} }, source, requests),
      );
    }
    return;
  }
  const gmScene = getDeviceValue(`table-seat:${deviceId(table.gm)}`)?.scene ?? { fields: {}, applied: {} };
  const { fields } = seats().reduce(
    (scene, [source, { requests = [] }]) => withRequests(scene, source, allowedRequests(scene, source, requests)),
    gmScene,
  );
  const applied = gmScene.applied[deviceId(table.me)] ?? 0;
  setDeviceValue("table-scene", { game: table.game, fields, applied });
  for (const [id, { number }] of deviceEntries("table-request")) {
    if (number && number <= applied) setDeviceValue(`table-request:${id}`, null);
  }
}

/**
 * Stores another device's latest state, and returns whether there was room.
 * @param {string} source
 * @param {Seat} seat
 * @param {boolean} isGm There is always room for the GM.
 */
function saveSeat(source, seat, isGm) {
  const others = seats().filter(([each]) => each !== source);
  const hasRoom = isGm || (others.length < MAX_SEATS && JSON.stringify([others, seat]).length <= MAX_SEAT_STORAGE);
  if (hasRoom) setDeviceValue(`table-seat:${source}`, seat);
  return hasRoom;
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
  for (const roll of changedRolls) known.set(roll.id, { ...(known.get(roll.id) ?? roll), undone: roll.undone });
  if (changedRolls.length)
    setDeviceValue("heard-log", { entries: [...known.values()].sort(newestFirst).slice(0, MAX_RECEIVED_ROLLS) });
}

/**
 * Restores this device's counters from its own snapshot, which is ahead of them only if storage was full.
 * @param {Snapshot} snapshot
 */
function recoverCounters({ counter, requests }) {
  const mine = getDeviceValue("table-mine") ?? { counter: 0, numbered: 0 };
  if (counter <= mine.counter) return;
  const numbered = Math.max(mine.numbered, ...requests.map(({ number }) => number));
  setDeviceValue("table-mine", { counter, numbered, text: "" });
}
