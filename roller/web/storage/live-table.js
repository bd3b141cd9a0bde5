/** Reads the live table's stored state. live-table/ keeps it up to date, and is loaded only on a device at a table. */
import { deviceEntries, getDeviceValue } from "./device.js";

/**
 * Returns a device's id, which is the start of its public key.
 * @param {string} key
 */
export const deviceId = (key) => key.slice(0, 24);

/**
 * Whether this device is a table's GM.
 * @param {LiveTable} table
 */
export const isGmOf = (table) => table.me === table.gm;

/** Returns the counters of this device's last snapshot and last request, and that snapshot's text. */
export const ownCounters = () => getDeviceValue("table-mine") ?? { counter: 0, numbered: 0, text: "" };

/** Lists the other devices' latest states, by device id. */
export const seats = () => deviceEntries("table-seat");

/**
 * Lists the open sheets of the other players at this game's table. It is undefined if there is no such table.
 * @param {string} game
 * @returns {Guest[] | undefined}
 */
export function guests(game) {
  if (!roleIn(game)) return undefined;
  return seats().flatMap(([seat, { sheet }]) => (sheet?.game === game ? [{ seat, sheet }] : []));
}

/** How many milliseconds this device's clock is behind the site's. */
export const clockOffset = () => getDeviceValue("table-clock")?.behind ?? 0;

/** The time by the site's clock, since a phone's may be wrong. */
export const tableNow = () => Date.now() + clockOffset();

/**
 * Returns this device's role at a live table of this game.
 * @param {string} game
 * @returns {"gm" | "player" | null}
 */
export function roleIn(game) {
  return getDeviceValue("table")?.game === game ? tableRole() : null;
}

/**
 * Returns this device's role at its live table, whatever the game.
 * @returns {"gm" | "player" | null}
 */
export function tableRole() {
  const table = getDeviceValue("table");
  if (!table) return null;
  return isGmOf(table) ? "gm" : "player";
}

/** A player's changes to the scene that the GM has not had yet, in order. */
export function pendingRequests() {
  const applied = getDeviceValue("table-scene")?.applied ?? 0;
  /** @param {[string, {number?: number}]} request */
  const place = ([, { number }]) => number ?? Number.MAX_SAFE_INTEGER;
  return deviceEntries("table-request")
    .filter((request) => place(request) > applied)
    .sort((first, second) => place(first) - place(second));
}
