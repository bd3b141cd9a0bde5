/** Delivers a device's last snapshot to a table that it has left, however long it has no signal. */

import { deviceEntries, setDeviceValue } from "../storage/device.js";
import { sendLeaveSnapshot } from "./session.js";

/** Milliseconds between attempts, and until relays would have forgotten the table anyway. */
const RETRY_AFTER = 15_000;
const GIVE_UP_AFTER = 30 * 86_400_000;

/** @type {Set<string>} Those that this tab is sending now. */
const sending = new Set();
let timer = 0;

/**
 * Stores a last snapshot, and starts to send it.
 * @param {LiveTable} table
 * @param {Snapshot} snapshot
 */
export function queueLeaveSnapshot(table, snapshot) {
  setDeviceValue(`farewell:${table.me}`, { table, snapshot, time: Date.now() });
  sendQueuedLeaveSnapshots();
}

/** Tries to send each stored one, and tries again later until a relay has it. */
export function sendQueuedLeaveSnapshots() {
  for (const [id, { table, snapshot, time }] of deviceEntries("farewell")) {
    if (sending.has(id)) continue;
    sending.add(id);
    sendLeaveSnapshot(table, snapshot).then((isStored) => {
      sending.delete(id);
      if (isStored || Date.now() - time > GIVE_UP_AFTER) return setDeviceValue(`farewell:${id}`, null);
      clearTimeout(timer);
      timer = setTimeout(sendQueuedLeaveSnapshots, RETRY_AFTER);
    });
  }
}
