/** What this device tells the table: its open sheet without notes, its public rolls, and its part of the scene. */
import { site } from "../runtime/site.js";
import { deviceEntries, keepOnDevice, onDevice } from "../storage/device.js";
import { VERSION } from "../storage/migrations.js";
import { preference, records } from "../storage/records.js";
import { read } from "../storage/store.js";
import { pendingRequests, seats } from "../storage/table.js";
import { forTheTable, PROTOCOL } from "./snapshots.js";

/** It differs between deployments whose rules differ. */
export const EDITION = JSON.stringify([site.runtime.roller.path, site.runtime.games.path, site.rulings]).slice(0, 500);

/** A snapshot has the last so many rolls, and beyond those any that a relay took only a short while ago, or has not. */
const ROLLS = { last: 20, fresh: 3 * 60_000, room: 60_000 };
const ROOM_FOR_REQUESTS = 30_000;
const NOTES = /^\+?notes(\/|$)/i;

/**
 * The counter goes up only when there is something new to say.
 * @param {LiveTable} table
 * @returns {Snapshot}
 */
export function snapshotNow(table) {
  const parts = table.me === table.gm ? gmsParts(table) : playersParts(table);
  const content = { protocol: PROTOCOL, version: VERSION, edition: EDITION, rolls: rollsToTell(table), ...parts };
  const [text, mine] = [JSON.stringify(content), onDevice("table-mine") ?? { counter: 0, numbered: 0, text: "" }];
  if (text === mine.text) return { ...content, counter: mine.counter };
  keepOnDevice("table-mine", { ...mine, counter: mine.counter + 1, text });
  return { ...content, counter: mine.counter + 1 };
}

/** @param {Snapshot} snapshot One that a relay has taken. */
export function markSent({ rolls }) {
  for (const { id, undone } of rolls) {
    const mark = onDevice(`table-roll:${id}`);
    if (mark && !mark.sent && read(`log:${id}`)?.undone === undone) {
      keepOnDevice(`table-roll:${id}`, { ...mark, sent: Date.now() });
    }
  }
}

/** @param {LiveTable} table */
function gmsParts({ game }) {
  const { fields = {}, applied = {} } = read(`scene:${game}`) ?? {};
  const counted = seats().flatMap(([source]) => (applied[source] ? [[source, applied[source]]] : []));
  const shared = Object.entries(fields).filter(([path]) => !path.startsWith("+"));
  const scene = { fields: Object.fromEntries(shared), applied: Object.fromEntries(counted) };
  return { requests: [], scene, gm: onDevice("table-gm") ?? {} };
}

/** @param {LiveTable} table */
function playersParts({ game }) {
  const own = records("character").filter((each) => each.game === game);
  const open = own.find(({ id }) => id === preference("selected")[game]) ?? own[0];
  const fields = Object.fromEntries(Object.entries(open?.fields ?? {}).filter(([path]) => !NOTES.test(path)));
  const sheet = open && { version: VERSION, id: open.id, game, fields };
  return { requests: within(ROOM_FOR_REQUESTS, numberedRequests()), sheet };
}

/** Any tab may make a request, but only the one that talks to the relays numbers them. */
function numberedRequests() {
  return pendingRequests().map(([id, { changes, number }]) => {
    if (number) return { number, changes };
    const mine = onDevice("table-mine") ?? { counter: 0, numbered: 0, text: "" };
    const next = Math.max(mine.numbered, onDevice("table-scene")?.applied ?? 0) + 1;
    keepOnDevice("table-mine", { ...mine, numbered: next });
    keepOnDevice(`table-request:${id}`, { changes, number: next });
    return { number: next, changes };
  });
}

/** @param {LiveTable} table What does not fit waits for the next snapshot, and what is unsent goes first. */
function rollsToTell({ me, gm, game }) {
  const marks = deviceEntries("table-roll").filter(([, mark]) => !mark.private);
  marks.sort(([, first], [, second]) => second.changed - first.changed);
  const sent = marks.filter(([, { sent }], index) => sent && (index < ROLLS.last || Date.now() - sent < ROLLS.fresh));
  const entries = [...marks.filter(([, mark]) => !mark.sent).reverse(), ...sent].flatMap(
    ([id]) => read(`log:${id}`) ?? [],
  );
  const playing = read(`character:${preference("selected")[game]}`)?.fields.name;
  const name = me === gm ? "GM" : String(playing || "A player");
  const behind = onDevice("table-clock")?.behind ?? 0;
  const rolls = entries.slice(0, 200).map((entry) => {
    const order = entry.order ?? entry.time;
    return forTheTable({ ...entry, who: entry.who || name, order, time: entry.time + behind });
  });
  return within(ROLLS.room, rolls).sort((first, second) => first.id.localeCompare(second.id));
}

/**
 * As many from the start as fit, and always the first.
 * @template Item
 * @param {number} room In characters.
 * @param {Item[]} items
 */
function within(room, items) {
  let used = 0;
  return items.filter((item, index) => {
    used += JSON.stringify(item).length;
    return !index || used <= room;
  });
}
