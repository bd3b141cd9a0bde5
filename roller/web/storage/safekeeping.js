/** Tells a player when their work is at risk: held in memory only, or long unexported. */
import { makeButton } from "../page/dom.js";
import { dismiss, notify } from "../page/notices.js";
import { keepOnDevice, onDevice } from "./device.js";
import { onChange, saveHeld, whyHeld } from "./store.js";
import { exportEverything } from "./transfer.js";

const RETRY_EVERY = 5000;
const MUCH_WORK = 50; // changes to sheets and notes
const REMIND_EVERY = 24 * 3600_000;

let retrying = 0;
/** @type {Element | null} All the keystrokes in one field count as one change. */
let lastField = null;

export function guardSavedData() {
  onChange("held", followHeld);
  followHeld();
  for (const kind of ["character", "scene", "note"]) onChange(`written-${kind}`, countChange);
  onChange("exported", () => onDevice("exported")?.changes || dismiss("export"));
  document.addEventListener("visibilitychange", saveHeld);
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
