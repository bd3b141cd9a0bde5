/**
 * Builds this device's snapshot: its open sheet without private fields, its public rolls, and its part of the scene.
 */

import { FORMAT_VERSION } from "../protocol/constants.js";
import { root, site } from "../runtime/site.js";
import { deviceEntries, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { clockOffset, isGmOf, ownCounters, pendingRequests, seats } from "../storage/live-table.js";
import { publicFields } from "../storage/private-fields.js";
import { ownProposals } from "../storage/proposals.js";
import { openCharacter } from "../storage/records.js";
import { withoutReserved } from "../storage/scene-changes.js";
import { read } from "../storage/store.js";
import { isRefused } from "./seats.js";
import { MAX_ROLLS, PROTOCOL, toSharedEntry } from "./snapshots.js";

/** Identifies the site's rules. It differs between deployments whose rules differ. */
export const RULES_VERSION = JSON.stringify([site.runtime.roller.path, site.publicRules]);

/**
 * Which rolls a snapshot holds: the `last` few, those sent within `fresh` ms and the unsent, up to `room` characters.
 */
const ROLLS = { last: 20, fresh: 3 * 60_000, room: 60_000 };
const MAX_REQUESTS_LENGTH = 30_000;

/**
 * Builds the current snapshot. Its counter goes up only when its content has changed.
 * @param {LiveTable} table
 * @returns {Snapshot}
 */
export function buildSnapshot(table) {
  const parts = isGmOf(table) ? gmContent(table) : playerContent(table);
  const content = {
    protocol: PROTOCOL,
    version: FORMAT_VERSION,
    edition: RULES_VERSION,
    rolls: rollsToSend(table),
    proposals: ownProposals({ getDeviceValue }).flatMap(({ shared, ...proposal }) => (shared ? proposal : [])),
    ...parts,
  };
  const [text, mine] = [JSON.stringify(content), ownCounters()];
  if (text === mine.text) return { ...content, counter: mine.counter };
  setDeviceValue("table-mine", { ...mine, counter: mine.counter + 1, text });
  return { ...content, counter: mine.counter + 1 };
}

/**
 * Marks the rolls of a snapshot that a relay has accepted as sent.
 * @param {Snapshot} snapshot
 */
export function markSent({ rolls }) {
  for (const { id, undone } of rolls) {
    const mark = getDeviceValue(`table-roll:${id}`);
    if (mark && !mark.sent && read(`log:${id}`)?.undone === undone) {
      setDeviceValue(`table-roll:${id}`, { ...mark, sent: Date.now() });
    }
  }
}

/**
 * Returns what only the GM sends: the scene and the GM's settings.
 * @param {LiveTable} table
 */
function gmContent({ game, page = "", earlierGames = [] }) {
  const { fields = {} } = read(`scene:${game}`) ?? {};
  const scenes = [game, ...earlierGames].map((each) => read(`scene:${each}`));
  const counted = seats().flatMap(([source]) => {
    const last = Math.max(...scenes.map((each) => each?.applied?.[source] ?? 0));
    return last ? [[source, last]] : [];
  });
  const scene = { fields: withoutReserved(fields), applied: Object.fromEntries(counted) };
  return {
    requests: [],
    scene,
    gm: getDeviceValue("table-gm") ?? {},
    playing: { game, page: page.slice(root.href.length) },
  };
}

/**
 * Returns what only a player sends: the open sheet and the scene requests.
 * @param {LiveTable} table
 */
function playerContent(table) {
  const { game } = table;
  const open = openCharacter(game);
  const sheet = open && { version: FORMAT_VERSION, id: open.id, game, fields: publicFields(open) };
  return { requests: takeWhileFits(MAX_REQUESTS_LENGTH, numberedRequests()), sheet, refused: isRefused(table) };
}

/** Numbers and returns the pending requests. Any tab may make one, but only the session's tab numbers them. */
function numberedRequests() {
  return pendingRequests().map(([id, { number, ...request }]) => {
    if (number) return { ...request, number };
    const mine = ownCounters();
    const next = Math.max(mine.numbered, getDeviceValue("table-scene")?.applied ?? 0) + 1;
    setDeviceValue("table-mine", { ...mine, numbered: next });
    setDeviceValue(`table-request:${id}`, { ...request, number: next });
    return { ...request, number: next };
  });
}

/**
 * Picks the rolls to send, unsent ones first. What does not fit waits for the next snapshot.
 * @param {LiveTable} table
 */
function rollsToSend(table) {
  const marks = deviceEntries("table-roll").filter(([, mark]) => !mark.private);
  marks.sort(([, first], [, second]) => second.changed - first.changed);
  const sent = marks.filter(([, { sent }], index) => sent && (index < ROLLS.last || Date.now() - sent < ROLLS.fresh));
  const entries = [...marks.filter(([, mark]) => !mark.sent).reverse(), ...sent].flatMap(
    ([id]) => read(`log:${id}`) ?? [],
  );
  const playing = openCharacter(table.game)?.fields.name;
  const name = isGmOf(table) ? "GM" : String(playing || "A player");
  const behind = clockOffset();
  const rolls = entries.slice(0, MAX_ROLLS).map((entry) => {
    const order = entry.order ?? entry.time;
    return toSharedEntry({ ...entry, who: entry.who || name, order, time: entry.time + behind });
  });
  return takeWhileFits(ROLLS.room, rolls).sort((first, second) => first.id.localeCompare(second.id));
}

/**
 * Returns as many items from the start as fit, and always the first.
 * @template Item
 * @param {number} maxLength In characters.
 * @param {Item[]} items
 */
function takeWhileFits(maxLength, items) {
  let used = 0;
  return items.filter((item, index) => {
    used += JSON.stringify(item).length;
    return !index || used <= maxLength;
  });
}
