/** Starting, joining and leaving a table, and the link that leads to one. */
import { packed, unpacked } from "../page/base64.js";
import { TABLE_MARK } from "../page/company.js";
import { site } from "../runtime/site.js";
import { deviceKeys, keepOnDevice, onDevice } from "../storage/device.js";
import { isText } from "../storage/formats.js";
import { newKeys, newSecret } from "./sealing.js";
import { sayFarewell } from "./session.js";
import { snapshotNow } from "./telling.js";

const HEX_KEY = /^[0-9a-f]{64}$/;
/** site/config/settings.py holds a host's list to the same. */
const RELAY = /^(wss:\/\/[^\s/@#]+|ws:\/\/(127\.0\.0\.1|localhost)(:\d+)?)(\/[^\s#]*)?$/;
const MOST_RELAYS = 8;

/**
 * @param {string} game
 * @param {string} page The address of its play page.
 */
export function start(game, page) {
  const keys = newKeys();
  sit({ secret: newSecret(), gm: keys.me, game, page, relays: site.relays }, keys);
}

/**
 * A device has a new key at every table, so that a relay cannot follow it from one to the next.
 * @param {Invitation} invitation
 */
export function sit(invitation, keys = newKeys()) {
  leave();
  keepOnDevice("table", { ...invitation, ...keys });
}

/** The last snapshot keeps the rolls and the requests, so that they still count, and takes the rest off the relays. */
export function leave({ quietly = false } = {}) {
  const table = onDevice("table");
  if (table && !quietly) {
    const { sheet: _sheet, scene: _scene, gm: _gm, ...last } = snapshotNow(table);
    sayFarewell(table, { ...last, counter: last.counter + 100, left: true }); // past any that another tab is sending
  }
  for (const key of deviceKeys("table")) keepOnDevice(/** @type {"table"} */ (key), null);
}

/** @param {LiveTable} table */
export function linkTo({ secret, gm, game, page, relays }) {
  return page + TABLE_MARK + packed({ secret, gm, game, relays });
}

/**
 * @param {string} fragment
 * @returns {Invitation | null} Null if it is damaged or cut short.
 */
export function invitationIn(fragment) {
  try {
    const { secret, gm, game, relays } = Object(
      unpacked(/^[\w-]{1,4000}/.exec(fragment.slice(TABLE_MARK.length))?.[0] ?? ""),
    );
    const texts = [secret, gm, game, ...relays];
    const areRelays = relays.length > 0 && relays.length <= MOST_RELAYS && relays.every(isRelay);
    if (!texts.every(isText) || !HEX_KEY.test(secret) || !HEX_KEY.test(gm) || !areRelays) return null;
    return { secret, gm, game, page: location.origin + location.pathname, relays: [...new Set(relays)] };
  } catch {
    return null;
  }
}

/** @param {string} address */
function isRelay(address) {
  return RELAY.test(address) && Boolean(new URL(address).host);
}
