/** Tells a player when their work is at risk: unreadable, held in memory only, or long unexported. */
import { keepOnDevice, onDevice } from "../storage/device.js";
import { hasUnreadable, onChange, saveHeld, whyHeld } from "../storage/store.js";
import { exportText } from "../storage/transfer.js";
import { makeButton } from "./dom.js";
import { dismiss, notify } from "./notices.js";
import { saveFile } from "./sharing.js";

const UNREADABLE = "Some saved data is damaged or from a newer version. It is kept as it is, and goes into exports.";
const RETRY_EVERY = 5000;
const MUCH_WORK = 50; // changes to sheets and notes
const REMIND_EVERY = 24 * 3600_000;

let retrying = 0;
/** @type {Element | null} All the keystrokes in one field count as one change. */
let lastField = null;

export function guardSavedData() {
  onChange("held", followHeld);
  followHeld();
  onChange("unreadable", () => notify("unreadable", UNREADABLE));
  if (hasUnreadable()) notify("unreadable", UNREADABLE);
  for (const kind of ["character", "scene", "note"]) onChange(`written-${kind}`, countChange);
  onChange("exported", () => onDevice("exported")?.changes || dismiss("export"));
  document.addEventListener("visibilitychange", saveHeld);
}

export function exportEverything() {
  saveFile(`rulebook-${new Date().toISOString().slice(0, 10)}.json`, "application/json", exportText());
  keepOnDevice("exported", { time: Date.now(), changes: 0, reminded: 0 });
}

export function exportButton() {
  return makeButton("Export now", exportEverything);
}

/** The warning comes once for a spell of trouble, and again whenever more of a character is at stake. */
function followHeld() {
  if (whyHeld() && !retrying) {
    retrying = setInterval(saveHeld, RETRY_EVERY);
    addEventListener("beforeunload", askBeforeLeaving);
    warnOfHeld();
  } else if (!whyHeld()) {
    clearInterval(retrying);
    retrying = 0;
    removeEventListener("beforeunload", askBeforeLeaving);
    dismiss("storage");
  }
}

function warnOfHeld() {
  const warning = `This browser's storage is ${whyHeld()}. Until it takes them, your changes last only in this tab.`;
  notify("storage", warning, exportButton());
}

/** @param {BeforeUnloadEvent} event */
function askBeforeLeaving(event) {
  saveHeld();
  if (whyHeld()) event.preventDefault();
}

function countChange() {
  const field = document.querySelector(":is(input, textarea):focus");
  if (field && field === lastField) return;
  lastField = field;
  if (whyHeld()) warnOfHeld();
  const { time = 0, changes = 0, reminded = 0 } = onDevice("exported") ?? {};
  const due = changes + 1 >= MUCH_WORK && Date.now() - reminded > REMIND_EVERY;
  keepOnDevice("exported", { time, changes: changes + 1, reminded: due ? Date.now() : reminded });
  if (due) notify("export", "Much of your work is only in this browser, which may clear it.", exportButton());
}
