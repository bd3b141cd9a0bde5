/** Removes what the GM's edition has left in this device's storage. */
import { GM_EDITION_SUFFIX } from "../runtime/site.js";
import { deviceKeys, setDeviceValue } from "../storage/device.js";

const isFromGmEdition = (/** @type {string} */ key) => key.endsWith(GM_EDITION_SUFFIX);

/** Removes the secrets from the storage that all tabs share. */
export function forgetSecrets() {
  for (const key of deviceKeys("").filter(isFromGmEdition))
    setDeviceValue(/** @type {keyof DeviceValues} */ (key), null);
}

/** Removes what only this tab keeps. */
export function forgetThisTab() {
  for (const key of Object.keys(sessionStorage)) if (isFromGmEdition(key)) sessionStorage.removeItem(key);
}
