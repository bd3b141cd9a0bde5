/** Stores what calculators and the workbench save. The GM's edition uses keys that locking removes. */

import { editionKey, GM_EDITION_SUFFIX, site } from "../../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "../../storage/device.js";
import { getPreference, updatePreference } from "../../storage/records.js";

const isLocked = () => !getDeviceValue("editions")?.gm;
/** A page of the GM's edition runs for a moment after locking, and its calculators save as they leave. */
const maySave = () => !(site.isGmEdition && isLocked());
const secretKey = (/** @type {string} */ id) => editionKey(/** @type {const} */ (`values:${id}`));

/**
 * Reads values that all tabs share. The GM's edition starts from those of the players' edition.
 * @param {string} id
 * @returns {Values}
 */
export function getSavedValues(id) {
  return { ...getPreference(id), ...(site.isGmEdition ? getDeviceValue(secretKey(id)) : null) };
}

/**
 * Adds to the values that all tabs share.
 * @param {string} id
 * @param {Values} values
 */
export function updateSavedValues(id, values) {
  if (!site.isGmEdition) updatePreference(id, values);
  else if (maySave()) setDeviceValue(secretKey(id), { ...getDeviceValue(secretKey(id)), ...values });
}

/**
 * Reads a value that only this tab keeps.
 * @param {string} key
 * @returns {unknown}
 */
export function getTabValue(key) {
  try {
    return JSON.parse(sessionStorage.getItem(editionKey(key)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * Writes a value that only this tab keeps, or removes it.
 * @param {string} key
 * @param {object | undefined} value
 */
export function setTabValue(key, value) {
  try {
    sessionStorage.removeItem(editionKey(key));
    if (value && maySave()) sessionStorage.setItem(editionKey(key), JSON.stringify(value));
  } catch {
    // With storage full or forbidden, the tab starts afresh next time.
  }
}

// A tab that was on another site, or asleep, did not hear the device being locked.
try {
  if (isLocked() && Object.keys(sessionStorage).some((key) => key.endsWith(GM_EDITION_SUFFIX))) {
    import("../../editions/forget.js").then(({ forgetThisTab }) => forgetThisTab());
  }
} catch {
  // Storage is forbidden, so it holds nothing.
}
