/** Values that stay on this device. They have a prefix of their own, which no export reads and no import writes. */
import { root } from "../runtime/site.js";
import { isObject } from "./formats.js";
import { Shelf } from "./shelf.js";
import { announce } from "./store.js";

/** @typedef {keyof DeviceValues} Key */

const shelf = new Shelf(`roller-device:${root.pathname}:`);
/** @type {Map<string, string | null>} What storage would not take. It lasts as long as the tab. */
const inMemory = new Map();

/**
 * @template {Key} Name
 * @param {Name} key
 * @returns {DeviceValues[Name] | null}
 */
export function onDevice(key) {
  try {
    const value = JSON.parse((inMemory.has(key) ? inMemory.get(key) : shelf.get(key)) ?? "null");
    return isObject(value) ? /** @type {DeviceValues[Name]} */ (/** @type {unknown} */ (value)) : null;
  } catch {
    return null;
  }
}

/**
 * @template {Key} Name
 * @param {Name} key
 * @param {DeviceValues[Name] | null} value Null removes it.
 */
export function keepOnDevice(key, value) {
  const text = value && JSON.stringify(value);
  if (text === (inMemory.has(key) ? undefined : shelf.get(key))) return;
  if (shelf.put(key, text)) inMemory.set(key, text);
  else inMemory.delete(key);
  announce(key);
}

/** @param {string} start */
export function deviceKeys(start) {
  return [...new Set([...inMemory.keys(), ...shelf.keys()])].filter((key) => key.startsWith(start));
}

/**
 * @template {string} Kind
 * @param {Kind} kind
 * @returns {[string, DeviceValues[`${Kind}:` & Key]][]} All of one kind, by their ids, in order.
 */
export function deviceEntries(kind) {
  return deviceKeys(`${kind}:`)
    .sort()
    .flatMap((key) => {
      const value = /** @type {DeviceValues[`${Kind}:` & Key] | null} */ (onDevice(/** @type {Key} */ (key)));
      return value ? [[key.slice(kind.length + 1), value]] : [];
    });
}

shelf.listen((key) => {
  inMemory.delete(key);
  announce(key);
});
