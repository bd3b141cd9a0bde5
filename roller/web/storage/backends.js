/** The storage backends of a play page: the device's storage, or memory for the workbench's preview. */
import { callPython } from "../runtime/python.js";
import { getDeviceValue, setDeviceValue } from "./device.js";
import { readVisible, visibleCharacters, writeVisible } from "./players-view.js";
import { addToLog, getPreference, markUndone, updatePreference } from "./records.js";
import { withChanges } from "./scene-changes.js";
import { changeScene, readScene } from "./scenes.js";
import { recordText } from "./store.js";

export const deviceBackend = {
  callPython,
  read: readVisible,
  recordText,
  write: writeVisible,
  readScene,
  changeScene,
  addToLog,
  markUndone,
  getDeviceValue,
  setDeviceValue,
  getPreference,
  updatePreference,
  characters: visibleCharacters,
};

/** @typedef {typeof deviceBackend} StorageBackend */

/**
 * Creates a backend that stores nothing on the device.
 * @param {string} source The sheet that is being tried, which Python needs with every request.
 * @returns {StorageBackend}
 */
export function memoryBackend(source) {
  const values = new Map();
  /** @param {string} key */
  const get = (key) => values.get(key) ?? null;
  /** @type {(key: string, value: unknown) => void} */
  const put = (key, value) => {
    if (value) values.set(key, value);
    else values.delete(key);
  };
  return {
    callPython: (request, key) => callPython(/** @type {never} */ ({ op: "preview", source, request }), key),
    read: get,
    recordText: (key) => get(key) && JSON.stringify(get(key)),
    write: put,
    readScene: () => get("scene"),
    changeScene: (_, changes) => put("scene", { fields: withChanges(get("scene")?.fields ?? {}, changes) }),
    addToLog: (entry) => put(`log:${entry.id}`, entry),
    markUndone: (id) => put(`log:${id}`, { ...get(`log:${id}`), undone: true }),
    getDeviceValue: get,
    setDeviceValue: put,
    getPreference: () => ({}),
    updatePreference: () => {},
    characters: () => [...values.keys()].filter((key) => key.startsWith("character:")).map(get),
  };
}
