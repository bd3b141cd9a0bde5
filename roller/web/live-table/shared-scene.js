/** Applies the players' requests to the scene that the table shares. */

import { FORMAT_VERSION } from "../protocol/constants.js";
import { deviceEntries, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { checkRows } from "../storage/formats.js";
import { deviceId, isGmOf, seats, tableNow } from "../storage/live-table.js";
import { receivedEntries, storeReceived } from "../storage/records.js";
import { missesARow, withChanges, withoutReserved, withRequests } from "../storage/scene-changes.js";
import { applyToScene } from "../storage/scenes.js";
import { read, write } from "../storage/store.js";
import { addToGmList } from "./seats.js";

const MAX_SCENE_LENGTH = 150_000;

/**
 * Applies the players' pending requests to the scene.
 * The GM's device applies each request to its own scene. A player sees the GM's with every request that it has not had
 * yet, so the fight goes on while the GM's phone sleeps.
 * @param {LiveTable} table
 */
export function syncScene(table) {
  if (isGmOf(table)) {
    for (const [source, seat] of seats()) {
      for (const request of seat.requests ?? []) applyAsGm(table, source, seat, request);
    }
    return;
  }
  const gmScene = getDeviceValue(`table-seat:${deviceId(table.gm)}`)?.scene ?? { fields: {}, applied: {} };
  const { fields } = seats().reduce((scene, [source, { requests = [] }]) => {
    const forThisGame = requests.filter(({ game = table.game }) => game === table.game);
    return withRequests(scene, source, allowedRequests(scene, source, forThisGame));
  }, gmScene);
  const applied = gmScene.applied[deviceId(table.me)] ?? 0;
  setDeviceValue("table-scene", { game: table.game, fields, applied });
  for (const [id, { number }] of deviceEntries("table-request")) {
    if (number && number <= applied) setDeviceValue(`table-request:${id}`, null);
  }
}

/**
 * Applies one request, unless it has been. One that was made before the table changed game goes to that game's scene.
 * @param {LiveTable} table
 * @param {string} source
 * @param {Seat} seat
 * @param {SceneRequest} request
 */
function applyAsGm(table, source, seat, request) {
  const { game: named = table.game } = request;
  const isPlayedHere = [table.game, ...(table.earlierGames ?? [])].includes(named);
  const game = isPlayedHere ? named : table.game;
  const scene = read(`scene:${game}`) ?? { fields: /** @type {Fields} */ ({}) };
  const [allowed] = allowedRequests(scene, source, [isPlayedHere ? request : { ...request, changes: {} }]);
  if (!allowed) return;
  applyToScene(game, source, [allowed]);
  if (!request.entry) return;
  const isRefused = Object.keys(request.changes).length > 0 && Object.keys(allowed.changes).length === 0;
  if (isRefused || missesARow(scene.fields, allowed.changes)) {
    addToGmList("dropped", request.entry);
    markDropped();
  }
  const removed = Object.keys(allowed.changes).filter(
    (path) => allowed.changes[path][1] === null && path in scene.fields,
  );
  if (removed.length) {
    const changes = Object.fromEntries(removed.map((path) => [path, [scene.fields[path], null]]));
    offerUndo(`${request.entry}-${source}`, seat.name ?? "", { character: "", game, changes: {}, scene: changes });
  }
}

/**
 * Lets the GM undo a player's removal of rows. If the player kept its log entry private, this makes one.
 * @param {string} id
 * @param {string} who
 * @param {Undo} undo
 */
function offerUndo(id, who, undo) {
  const entry = receivedEntries().find((each) => each.id === id) ?? {
    ...{ version: FORMAT_VERSION, id, time: tableNow(), game: undo.game, who, what: "Removed from the scene" },
    ...{ verdict: "", lines: [], dice: [], typed: false, again: null, against: "", undone: false },
  };
  storeReceived([{ ...entry, undo }]);
}

/** Marks the log entries whose change to the scene the GM's device could not make. */
export function markDropped() {
  const dropped = getDeviceValue("table-gm")?.dropped ?? [];
  if (!dropped.length) return;
  for (const id of dropped) {
    const own = getDeviceValue(`table-roll:${id}`) || read(`log:${id}`)?.undo?.seat ? read(`log:${id}`) : null;
    if (own && !own.dropped) write(`log:${id}`, { ...own, dropped: true });
  }
  const others = receivedEntries().filter((entry) => !entry.dropped && dropped.includes(entry.id.split("-")[0]));
  storeReceived(others.map((entry) => ({ ...entry, dropped: true })));
}

/**
 * Filters a player's new requests down to what may be applied.
 * They cannot change the GM's own fields, and one that would take the scene past its limits is counted but changes
 * nothing.
 * @param {{fields: Fields, applied?: Record<string, number>}} scene
 * @param {string} source
 * @param {SceneRequest[]} requests
 * @returns {SceneRequest[]}
 */
function allowedRequests(scene, source, requests = []) {
  let [fields, last] = [scene.fields, scene.applied?.[source] ?? 0];
  return requests.flatMap(({ changes: asked, ...request }) => {
    if (request.number <= last) return [];
    last = request.number;
    const changes = withoutReserved(asked);
    const next = withChanges(fields, changes);
    if (exceedsLimits(fields, next)) return [{ ...request, changes: {} }];
    fields = next;
    return [{ ...request, changes }];
  });
}

/**
 * Whether a change takes the scene past its limits.
 * @param {Fields} before
 * @param {Fields} after
 */
function exceedsLimits(before, after) {
  const size = JSON.stringify(after).length;
  try {
    if (Object.keys(after).length > Object.keys(before).length) checkRows(after);
    return size > MAX_SCENE_LENGTH && size > JSON.stringify(before).length;
  } catch {
    return true;
  }
}
