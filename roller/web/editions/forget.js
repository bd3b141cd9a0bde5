/** Removes what the GM's edition has left in this device's storage. */
import { GM_EDITION_PREFIX } from "../runtime/site.js";
import { deviceKeys, setDeviceValue } from "../storage/device.js";

/** Removes the secrets from the storage that all tabs share. */
export function forgetSecrets() {
  for (const key of deviceKeys(GM_EDITION_PREFIX)) setDeviceValue(/** @type {keyof DeviceValues} */ (key), null);
}

/** Removes what only this tab keeps. */
export function forgetThisTab() {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(GM_EDITION_PREFIX)) sessionStorage.removeItem(key);
}
