/**
 * Takes in the others' snapshots. Each is whole, and a counter inside it says which is later, so they may be lost, late
 * or repeated. Nothing here touches this device's characters, notes or log, or a player's own scene.
 */
import { deviceEntries, keepOnDevice, onDevice } from "../storage/device.js";
import { byPlace, heardEntries } from "../storage/records.js";
import { withRequests } from "../storage/scene-changes.js";
import { applyToScene } from "../storage/scenes.js";
import { read } from "../storage/store.js";
import { seats, sourceOf, tableNow } from "../storage/table.js";
import { admitted } from "./snapshots.js";

const MOST_SEATS = 40;
/** Characters of storage that the others may take between them. */
const ROOM = 1_000_000;
const MOST_HEARD = 200;

/**
 * @param {LiveTable} table
 * @param {string} author A public key, whose signature has been checked.
 * @param {Snapshot | null} snapshot Null for one from a newer site.
 * @param {NostrEvent} [event]
 */
export function hear(table, author, snapshot, event) {
  if (author === table.me) return snapshot ? recall(snapshot) : undefined;
  const [source, isGm] = [sourceOf(author), author === table.gm];
  const last = onDevice(`table-seat:${source}`);
  if (!snapshot) return void keepSeat(source, { counter: 0, ...last, newer: true }, isGm);
  const { rolls, sheet, scene, gm, ...rest } = snapshot;
  if (snapshot.counter <= (last?.counter ?? 0)) return last ? hearRolls(source, rolls) : undefined;
  const hosting = table.me === table.gm;
  const ofTheGame = sheet?.game === table.game ? sheet : undefined;
  const seat = isGm
    ? { ...rest, requests: [], scene, event }
    : { ...rest, name: String(ofTheGame?.fields.name ?? "").slice(0, 80), ...(hosting && { sheet: ofTheGame, event }) };
  if (!keepSeat(source, seat, isGm)) return;
  hearRolls(source, rolls);
  if (isGm) keepOnDevice("table-gm", gm ?? {});
  settleScene(table);
}

/**
 * The GM's device applies each request to its own scene. A player sees the GM's with every request that it has not had
 * yet, so the fight goes on while the GM's phone sleeps.
 * @param {LiveTable} table
 */
export function settleScene(table) {
  if (table.me === table.gm) {
    for (const [source, { requests = [] }] of seats()) {
      applyToScene(table.game, source, admitted(read(`scene:${table.game}`) ?? { fields: {} }, source, requests));
    }
    return;
  }
  const theirs = onDevice(`table-seat:${sourceOf(table.gm)}`)?.scene ?? { fields: {}, applied: {} };
  const { fields } = seats().reduce(
    (scene, [source, { requests = [] }]) => withRequests(scene, source, admitted(scene, source, requests)),
    theirs,
  );
  const applied = theirs.applied[sourceOf(table.me)] ?? 0;
  keepOnDevice("table-scene", { game: table.game, fields, applied });
  for (const [id, { number }] of deviceEntries("table-request")) {
    if (number && number <= applied) keepOnDevice(`table-request:${id}`, null);
  }
}

/**
 * @param {string} source
 * @param {Seat} seat
 * @param {boolean} isGm There is always room for the GM.
 */
function keepSeat(source, seat, isGm) {
  const others = seats().filter(([each]) => each !== source);
  const hasRoom = isGm || (others.length < MOST_SEATS && JSON.stringify([others, seat]).length <= ROOM);
  if (hasRoom) keepOnDevice(`table-seat:${source}`, seat);
  return hasRoom;
}

/**
 * A roll never changes, except to be undone. So even a snapshot that comes late may bring one that was missed.
 * @param {string} source
 * @param {Snapshot["rolls"]} rolls
 */
function hearRolls(source, rolls) {
  const known = new Map(heardEntries().map((entry) => [entry.id, entry]));
  const arriving = rolls.map((roll) => ({
    ...roll,
    id: `${roll.id}-${source}`,
    time: Math.min(roll.time, tableNow()),
  }));
  const news = arriving.filter(({ id, undone }) => !known.has(id) || (undone && !known.get(id)?.undone));
  for (const roll of news) known.set(roll.id, { ...(known.get(roll.id) ?? roll), undone: roll.undone });
  if (news.length) keepOnDevice("heard-log", { entries: [...known.values()].sort(byPlace).slice(0, MOST_HEARD) });
}

/** @param {Snapshot} snapshot This device's own. It is ahead of what is stored only if storage was full. */
function recall({ counter, requests }) {
  const mine = onDevice("table-mine") ?? { counter: 0, numbered: 0 };
  if (counter <= mine.counter) return;
  const numbered = Math.max(mine.numbered, ...requests.map(({ number }) => number));
  keepOnDevice("table-mine", { counter, numbered, text: "" });
}
