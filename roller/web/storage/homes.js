/** Where a play page keeps things: on the device, or for the workbench's preview, nowhere but in memory. */
import { ask } from "../runtime/python.js";
import { keepOnDevice, onDevice } from "./device.js";
import { addToLog, markUndone, prefer, preference, records } from "./records.js";
import { withChanges } from "./scene-changes.js";
import { changeScene, readScene } from "./scenes.js";
import { read, textAt, write } from "./store.js";

export const device = {
  ask,
  read,
  textAt,
  write,
  readScene,
  changeScene,
  addToLog,
  markUndone,
  onDevice,
  keepOnDevice,
  preference,
  prefer,
  characters: () => records("character"),
};

/** @typedef {typeof device} Home */

/**
 * @param {string} source The sheet that is being tried, which Python needs with every request.
 * @returns {Home}
 */
export function scratch(source) {
  const kept = new Map();
  /** @param {string} key */
  const get = (key) => kept.get(key) ?? null;
  /** @type {(key: string, value: unknown) => void} */
  const put = (key, value) => void (value ? kept.set(key, value) : kept.delete(key));
  return {
    ask: (request, key) => ask(/** @type {never} */ ({ op: "preview", source, request }), key),
    read: get,
    textAt: (key) => get(key) && JSON.stringify(get(key)),
    write: put,
    readScene: () => get("scene"),
    changeScene: (_, changes) => put("scene", { fields: withChanges(get("scene")?.fields ?? {}, changes) }),
    addToLog: (entry) => put(`log:${entry.id}`, entry),
    markUndone: (id) => put(`log:${id}`, { ...get(`log:${id}`), undone: true }),
    onDevice: get,
    keepOnDevice: put,
    preference: () => ({}),
    prefer: () => {},
    characters: () => [...kept.keys()].filter((key) => key.startsWith("character:")).map(get),
  };
}
