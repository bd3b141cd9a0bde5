/** Values that stay on this device. They have a prefix of their own, which no export reads and no import writes. */
import { root } from "../runtime/site.js";
import { isObject } from "./formats.js";
import { PrefixedStorage } from "./prefixed-storage.js";
import { emitChange } from "./store.js";

/** @typedef {keyof DeviceValues} Key */

const storage = new PrefixedStorage(`roller-device:${root.pathname}:`);
/** @type {Map<string, string | null>} What storage would not take. It lasts as long as the tab. */
const inMemory = new Map();

/**
 * Reads a device value. A missing or damaged one is null.
 * @template {Key} Name
 * @param {Name} key
 * @returns {DeviceValues[Name] | null}
 */
export function getDeviceValue(key) {
  try {
    const value = JSON.parse((inMemory.has(key) ? inMemory.get(key) : storage.get(key)) ?? "null");
    return isObject(value) ? /** @type {DeviceValues[Name]} */ (/** @type {unknown} */ (value)) : null;
  } catch {
    return null;
  }
}

/**
 * Writes a device value, and tells its listeners.
 * @template {Key} Name
 * @param {Name} key
 * @param {DeviceValues[Name] | null} value Null removes it.
 */
export function setDeviceValue(key, value) {
  const text = value && JSON.stringify(value);
  if (text === (inMemory.has(key) ? undefined : storage.get(key))) return;
  if (storage.put(key, text)) inMemory.set(key, text);
  else inMemory.delete(key);
  emitChange(key);
}

/**
 * Lists the keys that start with a prefix.
 * @param {string} prefix
 */
export function deviceKeys(prefix) {
  return [...new Set([...inMemory.keys(), ...storage.keys()])].filter((key) => key.startsWith(prefix));
}

/**
 * Lists the device values of one kind, by id, in order.
 * @template {string} Kind
 * @param {Kind} kind
 * @returns {[string, DeviceValues[`${Kind}:` & Key]][]}
 */
export function deviceEntries(kind) {
  return deviceKeys(`${kind}:`)
    .sort()
    .flatMap((key) => {
      const value = /** @type {DeviceValues[`${Kind}:` & Key] | null} */ (getDeviceValue(/** @type {Key} */ (key)));
      return value ? [[key.slice(kind.length + 1), value]] : [];
    });
}

storage.listen((key) => {
  inMemory.delete(key);
  emitChange(key);
});
