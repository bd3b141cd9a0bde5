/** What every page has for playing with others: the switch for private rolls, and the way to a live table's code. */
import { channel } from "../discord/channel.js";
import { keepOnDevice, onDevice } from "../storage/device.js";
import { onLog } from "../storage/records.js";
import { onChange } from "../storage/store.js";
import { make } from "./dom.js";
import { confirmBriefly, notify } from "./notices.js";

export const TABLE_MARK = "#table=";

const privately = make("input", { type: "checkbox", ariaLabel: "Private rolls" });
const privacy = make("label", { className: "r-privacy" }, privately, "Private");

/** The switch was once kept with the Discord channel. */
export function isPrivate() {
  return onDevice("privacy")?.on ?? Boolean(channel()?.private);
}

export function keepCompany() {
  privately.onchange = () => {
    keepOnDevice("privacy", { on: privately.checked });
    confirmBriefly(privately.checked ? "Your rolls stay with you while Private is ticked." : "Your rolls are shared.");
  };
  // A roll is marked as it is made, so nothing from before the table, or from a file, can reach it.
  onLog("added", ({ id, verdict, dice, lines, who }) => {
    const isPlayed = verdict || dice.length || (who && lines.length);
    if (isPlayed && onDevice("table")) keepOnDevice(`table-roll:${id}`, { changed: Date.now(), private: isPrivate() });
  });
  onLog("undone", ({ id }) => markRoll(id, {}));
  onLog("removed", ({ id }) => keepOnDevice(`table-roll:${id}`, null));
  for (const kind of ["channel", "privacy", "table"]) onChange(kind, follow);
  addEventListener("hashchange", follow);
  follow();
}

/**
 * Has a roll that was made at the table go out again.
 * @param {string} id
 * @param {{private?: boolean}} change
 */
export function markRoll(id, change) {
  const mark = onDevice(`table-roll:${id}`);
  if (mark) keepOnDevice(`table-roll:${id}`, { changed: Date.now(), private: mark.private, ...change });
}

export function liveTable() {
  return import("../live-table/table.js").catch(() => {
    notify("table", "The live table could not be loaded. Check your connection, and reload the page.");
  });
}

/** A link's secret leaves the address bar at once, so that it cannot be shared by accident. */
function follow() {
  privately.checked = isPrivate();
  if (!channel() && !onDevice("table")) privacy.remove();
  else if (!privacy.isConnected) document.querySelector(".md-header__title")?.after(privacy);
  const { hash } = location;
  if (hash.startsWith(TABLE_MARK)) {
    history.replaceState(history.state, "", location.pathname + location.search);
    liveTable().then((module) => module?.offerSeat(hash));
  } else if (onDevice("table")) {
    liveTable();
  }
}
