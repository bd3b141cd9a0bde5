/** What the pages read of a live table. live-table/ keeps it up to date, and is loaded only on a device that has one. */
import { deviceEntries, onDevice } from "./device.js";

/** @param {string} key A device's public key. Its start is what the device is known by. */
export const sourceOf = (key) => key.slice(0, 24);

export const seats = () => deviceEntries("table-seat");

/** The time by the site's clock, since a phone's may be wrong. */
export const tableNow = () => Date.now() + (onDevice("table-clock")?.behind ?? 0);

/**
 * @param {string} game
 * @returns {"gm" | "player" | null}
 */
export function roleIn(game) {
  const table = onDevice("table");
  return table?.game !== game ? null : table.me === table.gm ? "gm" : "player";
}

/** A player's changes to the scene that the GM has not had yet, in order. */
export function pendingRequests() {
  const applied = onDevice("table-scene")?.applied ?? 0;
  /** @param {[string, {number?: number}]} request */
  const place = ([, { number }]) => number ?? Number.MAX_SAFE_INTEGER;
  return deviceEntries("table-request")
    .filter((request) => place(request) > applied)
    .sort((first, second) => place(first) - place(second));
}
