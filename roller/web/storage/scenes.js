/**
 * Stores each game's scene.
 *
 * A scene is changed only by numbered requests, and records the last one from each source. So when two tabs write at
 * once, the one that was overwritten can tell, and applies its change again.
 *
 * A player at a live table plays in the GM's scene instead. Their requests wait on the device, and show at once.
 */

import { FORMAT_VERSION } from "../protocol/constants.js";
import { getDeviceValue, setDeviceValue } from "./device.js";
import { pendingRequests, roleIn } from "./live-table.js";
import { withChanges, withRequests } from "./scene-changes.js";
import { visibleFields } from "./secret-rows.js";
import { CONFLICT_WINDOW, onChange, read, write } from "./store.js";

const TAB = "tab-";
const TABS_REMEMBERED = 8;

const thisTab = TAB + Math.random().toString(36).slice(2, 10);
/** @type {Set<SceneRequest & {game: string}>} This tab's, for as long as another might overwrite them. */
const recent = new Set();
let count = 0;

/**
 * Reads the scene that this device plays in.
 * @param {string} game
 * @returns {SceneRecord | null}
 */
export function readScene(game) {
  if (roleIn(game) === "player") {
    const start = getDeviceValue("table-scene")?.fields ?? {};
    const own = pendingRequests().filter(([, request]) => (request.game ?? game) === game);
    const fields = own.reduce((now, [, { changes }]) => withChanges(now, changes), start);
    return { version: FORMAT_VERSION, id: game, fields };
  }
  const stored = read(`scene:${game}`);
  return stored && { version: FORMAT_VERSION, id: game, fields: visibleFields(stored) };
}

/**
 * Changes the scene, or at a live table queues the change for the GM.
 * @param {string} game
 * @param {SceneChanges} changes
 * @param {string} [entry] The id of the log entry that tells of it.
 */
export function changeScene(game, changes, entry) {
  if (roleIn(game) === "player") {
    const place = Math.max(0, ...pendingRequests().map(([id]) => Number.parseInt(id, 10))) + 1;
    return setDeviceValue(`table-request:${String(place).padStart(9, "0")}-${thisTab}-${++count}`, {
      changes,
      game,
      entry,
    });
  }
  reapplyOverwritten();
  const request = { game, number: ++count, changes };
  recent.add(request);
  setTimeout(() => recent.delete(request), CONFLICT_WINDOW);
  applyToScene(game, thisTab, [request]);
}

/**
 * Applies one source's requests to the stored scene.
 * @param {string} game
 * @param {string} source
 * @param {SceneRequest[]} requests
 */
export function applyToScene(game, source, requests) {
  const stored = read(`scene:${game}`) ?? { version: FORMAT_VERSION, id: game, fields: {} };
  const scene = withRequests(stored, source, requests);
  if (scene === stored) return;
  const tabs = Object.keys(scene.applied ?? {}).filter((each) => each.startsWith(TAB));
  for (const old of tabs.slice(0, -TABS_REMEMBERED)) delete scene.applied?.[old];
  write(`scene:${game}`, scene, { mergeOnConflict: false });
}

/**
 * Applies this tab's recent requests again if another tab overwrote them.
 * A scene with no `applied` was cleared or replaced whole, so they are dropped.
 */
function reapplyOverwritten() {
  for (const request of recent) {
    if (read(`scene:${request.game}`)?.applied) applyToScene(request.game, thisTab, [request]);
    else recent.delete(request);
  }
}

onChange("scene", reapplyOverwritten);
