/**
 * Each game's scene. It is only ever changed by numbered requests, and it remembers the last that it has had from each
 * source. So when two tabs write at once, the one that was overwritten can tell, and makes its change again.
 *
 * A player at a live table plays in the GM's scene instead. Their requests wait on the device, and show at once.
 */
import { keepOnDevice, onDevice } from "./device.js";
import { VERSION } from "./migrations.js";
import { withChanges, withRequests } from "./scene-changes.js";
import { CROSSING, onChange, read, write } from "./store.js";
import { pendingRequests, roleIn } from "./table.js";

const TAB = "tab-";
const TABS_REMEMBERED = 8;

const thisTab = TAB + Math.random().toString(36).slice(2, 10);
/** @type {Set<SceneRequest & {game: string}>} This tab's, for as long as another might overwrite them. */
const recent = new Set();
let count = 0;

/**
 * @param {string} game
 * @returns {SceneRecord | null}
 */
export function readScene(game) {
  if (roleIn(game) === "player") {
    const start = onDevice("table-scene")?.fields ?? {};
    const fields = pendingRequests().reduce((now, [, { changes }]) => withChanges(now, changes), start);
    return { version: VERSION, id: game, fields };
  }
  const stored = read(`scene:${game}`);
  return stored && { version: VERSION, id: game, fields: stored.fields };
}

/**
 * @param {string} game
 * @param {SceneChanges} changes
 */
export function changeScene(game, changes) {
  if (roleIn(game) === "player") {
    const place = Math.max(0, ...pendingRequests().map(([id]) => Number.parseInt(id, 10))) + 1;
    return keepOnDevice(`table-request:${String(place).padStart(9, "0")}-${thisTab}-${++count}`, { changes });
  }
  repair();
  const request = { game, number: ++count, changes };
  recent.add(request);
  setTimeout(() => recent.delete(request), CROSSING);
  applyToScene(game, thisTab, [request]);
}

/**
 * @param {string} game
 * @param {string} source
 * @param {SceneRequest[]} requests
 */
export function applyToScene(game, source, requests) {
  const stored = read(`scene:${game}`) ?? { version: VERSION, id: game, fields: {} };
  const scene = withRequests(stored, source, requests);
  if (scene === stored) return;
  const tabs = Object.keys(scene.applied ?? {}).filter((each) => each.startsWith(TAB));
  for (const old of tabs.slice(0, -TABS_REMEMBERED)) delete scene.applied?.[old];
  write(`scene:${game}`, scene, { mergeIfCrossed: false });
}

/** A scene that counts no requests has been cleared away or put there whole, and owes this tab nothing. */
function repair() {
  for (const request of recent) {
    if (read(`scene:${request.game}`)?.applied) applyToScene(request.game, thisTab, [request]);
    else recent.delete(request);
  }
}

onChange("scene", repair);
