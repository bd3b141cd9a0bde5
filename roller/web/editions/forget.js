/** Removes what the GM's edition has left in this device's storage. */
import { mentions, secretRows } from "../page/secrets.js";
import { GM_EDITION_SUFFIX } from "../runtime/site.js";
import { deviceKeys, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { records, removeFromLog } from "../storage/records.js";
import { changeScene } from "../storage/scenes.js";
import { roleIn, tableRole } from "../storage/table.js";

const isFromGmEdition = (/** @type {string} */ key) => key.endsWith(GM_EDITION_SUFFIX);
const keysStarting = (/** @type {string} */ prefix) => /** @type {(keyof DeviceValues)[]} */ (deviceKeys(prefix));

/** Removes the secrets from the storage that all tabs share. */
export function forgetSecrets() {
  // The players at a live table have seen its enemies, and are in the middle of fighting them.
  for (const scene of records("scene")) if (!roleIn(scene.id)) removeSecretRows(scene);
  removeFromLog(records("log").filter(({ secret }) => secret));
  const settings = getDeviceValue("table-gm");
  if (settings && tableRole() === "gm") setDeviceValue("table-gm", { ...settings, handouts: [] });
  for (const key of keysStarting("").filter(isFromGmEdition)) setDeviceValue(key, null);
}

/**
 * Removes the rows that came from secret entries, and any turn, open question or offered change that names one.
 * @param {SceneRecord} scene
 */
function removeSecretRows({ id, fields }) {
  const rows = secretRows(fields);
  if (!rows.length) return;
  const gone = Object.entries(fields).filter(
    ([path, value]) =>
      rows.some(({ prefix }) => path.startsWith(prefix)) || (!path.includes("/") && mentions(value, rows)),
  );
  changeScene(id, Object.fromEntries(gone.map(([path, value]) => [path, [value, null]])));
  for (const key of ["unfinished:", "proposals", "drawn:"].flatMap(keysStarting)) {
    if (mentions(getDeviceValue(key), rows)) setDeviceValue(key, null);
  }
}

/** Removes what only this tab keeps. */
export function forgetThisTab() {
  for (const key of Object.keys(sessionStorage)) if (isFromGmEdition(key)) sessionStorage.removeItem(key);
}
