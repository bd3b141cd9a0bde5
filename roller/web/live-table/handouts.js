/** Handouts at a live table. The GM's settings list the keys of those given, so a player who joins late gets them too. */
import { showToast } from "../page/notices.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { tableRole } from "../storage/live-table.js";
import { addToGmList } from "./seats.js";

/** @type {Set<string>} The keys that this tab has tried. One that failed is tried again when the signal returns. */
const tried = new Set();
/** @type {Promise<unknown>} */
let lastArrival = Promise.resolve();

/**
 * Gives a handout to every player.
 * @param {string} key
 */
export function giveHandout(key) {
  addToGmList("handouts", key);
  showToast("Given to the table.");
}

/** Fetches the handouts that the GM has given and this player lacks, one at a time. */
export function collectHandouts() {
  if (tableRole() !== "player") return;
  for (const key of getDeviceValue("table-gm")?.handouts ?? []) {
    if (tried.has(key) || getDeviceValue("table-answered")?.[key]) continue;
    tried.add(key);
    lastArrival = lastArrival.then(() => collect(key)).catch(() => undefined);
  }
}

/** @param {string} key */
async function collect(key) {
  const { receiveHandout } = await import("../editions/links.js");
  if (await receiveHandout(key))
    setDeviceValue("table-answered", { ...getDeviceValue("table-answered"), [key]: "yes" });
}

addEventListener("online", () => {
  tried.clear();
  collectHandouts();
});
