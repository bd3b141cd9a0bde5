/** The places at a table. Each other device has one, which holds the last that was heard from it. */

import { SESSION_BREAK_HOURS } from "../protocol/constants.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { deviceId, isGmOf, seats, tableNow } from "../storage/live-table.js";
import { MAX_LISTED } from "./snapshots.js";

export const MAX_SEATS = 40;
/** Characters of storage that the others may take between them. */
const MAX_SEAT_STORAGE = 1_000_000;
const MAX_FREED_SEATS = 500;

/** Lists the devices that are at the table now. */
export const takenSeats = () => seats().filter(([, { left, freed }]) => !left && !freed);

/**
 * Stores another device's latest state, and returns whether there was room.
 *
 * To make room, a seat is freed if its device has left, or has been silent since an earlier session. Only the GM's
 * device refuses a seat for want of one: a player's frees the longest silent instead.
 * @param {LiveTable} table
 * @param {string} source
 * @param {Seat} seat
 */
export function saveSeat(table, source, seat) {
  const [gmSeat, isGmDevice] = [deviceId(table.gm), isGmOf(table)];
  const others = seats().filter(([each, { freed }]) => each !== source && each !== gmSeat && !freed);
  const isFull = () => others.length >= MAX_SEATS || JSON.stringify([others, seat]).length > MAX_SEAT_STORAGE;
  /** @param {[string, Seat]} entry */
  const lastHeard = ([, { left, heard = 0 }]) => (left ? 0 : heard);
  const longAgo = isGmDevice ? tableNow() - SESSION_BREAK_HOURS * 3_600_000 : Number.POSITIVE_INFINITY;
  others.sort((first, second) => lastHeard(second) - lastHeard(first));
  while (source !== gmSeat && isFull()) {
    const quietest = others.pop();
    if (!quietest || lastHeard(quietest) > longAgo) {
      if (isGmDevice && !seat.left) addToGmList("refused", source);
      return false;
    }
    freeSeat(quietest[0]);
  }
  setDeviceValue(`table-seat:${source}`, seat);
  if (isGmDevice && (seat.left || getDeviceValue("table-gm")?.refused?.includes(source))) clearRefusedList();
  return true;
}

/**
 * Takes a player's seat away, as the GM. Their device leaves the table when it hears of it.
 * @param {string} source
 */
export function removePlayer(source) {
  freeSeat(source);
  addToGmList("removed", source);
  clearRefusedList();
}

/**
 * Forgets all of a seat but its counter.
 * @param {string} source
 */
export function freeSeat(source) {
  const seat = getDeviceValue(`table-seat:${source}`);
  if (!seat || seat.freed) return;
  const [oldest, ...rest] = seats().filter(([, { freed }]) => freed);
  if (rest.length >= MAX_FREED_SEATS) setDeviceValue(`table-seat:${oldest[0]}`, null);
  setDeviceValue(`table-seat:${source}`, { counter: seat.counter, freed: true });
}

/**
 * Adds to one of the lists that the GM sends to the table.
 * @param {"removed" | "refused" | "dropped" | "handouts"} list
 * @param {string} id
 */
export function addToGmList(list, id) {
  const gm = getDeviceValue("table-gm") ?? {};
  if (!gm[list]?.includes(id))
    setDeviceValue("table-gm", { ...gm, [list]: [...(gm[list] ?? []), id].slice(-MAX_LISTED) });
}

/** Lets those who found the table full try again, which their devices do by themselves. */
function clearRefusedList() {
  const { refused, ...gm } = getDeviceValue("table-gm") ?? {};
  if (refused) setDeviceValue("table-gm", gm);
}

/**
 * Whether the GM's device had no room for this one.
 * @param {LiveTable} table
 */
export function isRefused({ me }) {
  return Boolean(getDeviceValue("table-gm")?.refused?.includes(deviceId(me)));
}
