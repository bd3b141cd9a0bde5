/** Group play on every page: the Private switch, marking rolls for a live table, and loading the live table's code. */
import { channel } from "../discord/channel.js";
import { TABLE_LINK_PREFIX } from "../protocol/constants.js";
import { deviceKeys, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { onLog } from "../storage/records.js";
import { onChange } from "../storage/store.js";
import { createElement } from "./dom.js";
import { notify, showToast } from "./notices.js";

const privateCheckbox = createElement("input", { type: "checkbox", ariaLabel: "Private rolls" });
const privateLabel = createElement("label", { className: "r-privacy" }, privateCheckbox, "Private");

/**
 * Whether a new log entry stays on this device until it is sent by hand.
 * @param {LogEntry} entry
 */
export const isPrivate = (entry) => Boolean(entry.private || entry.secret) || isPrivateTicked();

/** Whether the Private switch is on. Older versions stored it with the Discord channel. */
export function isPrivateTicked() {
  return getDeviceValue("privacy")?.on ?? Boolean(channel()?.private);
}

/** Starts following the log, the Private switch and live-table links. */
export function initGroupPlay() {
  privateCheckbox.onchange = () => {
    setDeviceValue("privacy", { on: privateCheckbox.checked });
    showToast(privateCheckbox.checked ? "Your rolls stay with you while Private is ticked." : "Your rolls are shared.");
  };
  // A roll is marked as it is made, so nothing from before the table, or from a file, can reach it.
  onLog("added", (entry) => {
    const { id, verdict, dice, lines, who } = entry;
    const isPlayed = verdict || dice.length || (who && lines.length);
    if (isPlayed && getDeviceValue("table"))
      setDeviceValue(`table-roll:${id}`, { changed: Date.now(), private: isPrivate(entry) });
  });
  onLog("undone", ({ id }) => resendRoll(id, {}));
  onLog("removed", ({ id }) => setDeviceValue(`table-roll:${id}`, null));
  for (const kind of ["channel", "privacy", "table"]) onChange(kind, update);
  addEventListener("hashchange", update);
  update();
}

/**
 * Marks a roll that was made at the live table to be sent again.
 * @param {string} id
 * @param {{private?: boolean}} change
 */
export function resendRoll(id, change) {
  const mark = getDeviceValue(`table-roll:${id}`);
  if (mark) setDeviceValue(`table-roll:${id}`, { changed: Date.now(), private: mark.private, ...change });
}

/** Imports the live table's code, or tells the reader that it could not. */
export function loadLiveTable() {
  return import("../live-table/main.js").catch(() => {
    notify("table", "The live table could not be loaded. Check your connection, and reload the page.");
  });
}

/**
 * Shows or hides the Private switch, and loads the live table if there is one or the URL invites to one.
 * A link's secret is removed from the address bar at once, so that it cannot be shared by accident.
 */
function update() {
  privateCheckbox.checked = isPrivateTicked();
  if (!channel() && !getDeviceValue("table")) privateLabel.remove();
  else if (!privateLabel.isConnected) document.querySelector(".md-header__title")?.after(privateLabel);
  const { hash } = location;
  if (hash.startsWith(TABLE_LINK_PREFIX)) {
    history.replaceState(history.state, "", location.pathname + location.search);
    loadLiveTable().then((module) => module?.showInvitation(hash));
  } else if (getDeviceValue("table") || deviceKeys("farewell:").length) {
    loadLiveTable();
  }
}
