/** Starting, joining and leaving a table, and the link that leads to one. */

import { decodeJson, encodeJson } from "../page/base64.js";
import { MAX_RELAYS, RELAY_PATTERN, TABLE_LINK_PREFIX } from "../protocol/constants.js";
import { site } from "../runtime/site.js";
import { deviceKeys, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { isText } from "../storage/formats.js";
import { isGmOf } from "../storage/live-table.js";
import { waitingProposals } from "../storage/proposals.js";
import { read } from "../storage/store.js";
import { newKeys, newSecret } from "./encryption.js";
import { queueLeaveSnapshot } from "./leave-snapshots.js";
import { buildSnapshot } from "./send.js";

const HEX_KEY = /^[0-9a-f]{64}$/;
const RELAY = new RegExp(`^(?:${RELAY_PATTERN})$`);

/**
 * Creates a table with this device as its GM.
 * @param {string} game
 * @param {string} page The address of its play page.
 */
export function createTable(game, page) {
  const keys = newKeys();
  joinTable({ secret: newSecret(), gm: keys.me, game, page, relays: site.relays }, keys);
}

/**
 * Takes the GM's table along to another game. Its link, its seats and its log stay.
 * @param {string} game
 * @param {string} page The address of its play page.
 */
export function moveTable(game, page) {
  const table = getDeviceValue("table");
  if (!table || !isGmOf(table) || table.game === game) return;
  const { removed, refused, dropped, handouts } = getDeviceValue("table-gm") ?? {};
  const earlierGames = [...new Set([...(table.earlierGames ?? []), table.game])];
  setDeviceValue("table", { ...table, game, page, earlierGames });
  setDeviceValue("table-gm", { removed, refused, dropped, handouts });
}

/**
 * Joins a table, leaving any other.
 * A device has a new key at every table, so that a relay cannot follow it from one to the next.
 * @param {Invitation} invitation
 */
export function joinTable(invitation, keys = newKeys()) {
  leaveTable();
  setDeviceValue("table", { ...invitation, ...keys });
}

/**
 * Leaves the table, and deletes its data from this device.
 * The last snapshot keeps the rolls and the requests, so that they still count, and takes the rest off the relays.
 * A private roll keeps its mark, and a change that waits for one of this device's characters can still be accepted.
 */
export function leaveTable({ quietly = false } = {}) {
  const table = getDeviceValue("table");
  if (table && !quietly) {
    const { sheet: _sheet, scene: _scene, gm: _gm, ...last } = buildSnapshot(table);
    // The counter jumps past any snapshot that another tab may be sending.
    queueLeaveSnapshot(table, { ...last, counter: last.counter + 100, left: true });
  }
  const offered = waitingProposals({ getDeviceValue, read }).map((each) => ({ ...each, shared: false }));
  setDeviceValue("proposals", offered.length ? { offered } : null);
  for (const key of /** @type {`table-roll:${string}`[]} */ (deviceKeys("table"))) {
    if (!(key.startsWith("table-roll:") && getDeviceValue(key)?.private)) setDeviceValue(key, null);
  }
}

/**
 * Builds the link that invites players.
 * @param {LiveTable} table
 */
export function invitationLink({ secret, gm, game, page, relays }) {
  return page + TABLE_LINK_PREFIX + encodeJson({ secret, gm, game, relays });
}

/**
 * Decodes and validates a table's link.
 * @param {string} fragment
 * @returns {Invitation | null} Null if it is damaged or cut short.
 */
export function parseInvitation(fragment) {
  try {
    const { secret, gm, game, relays } = Object(
      decodeJson(/^[\w-]{1,4000}/.exec(fragment.slice(TABLE_LINK_PREFIX.length))?.[0] ?? ""),
    );
    const texts = [secret, gm, game, ...relays];
    const areRelays = relays.length > 0 && relays.length <= MAX_RELAYS && relays.every(isRelay);
    if (!texts.every(isText) || !HEX_KEY.test(secret) || !HEX_KEY.test(gm) || !areRelays) return null;
    return { secret, gm, game, page: location.origin + location.pathname, relays: [...new Set(relays)] };
  } catch {
    return null;
  }
}

/**
 * Whether a text is an allowed relay address.
 * @param {string} address
 */
function isRelay(address) {
  return RELAY.test(address) && Boolean(new URL(address).host);
}
