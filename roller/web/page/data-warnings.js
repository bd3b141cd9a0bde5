/** Warns a player whose data is unreadable, is only in memory, or has not been exported for a long time. */
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { hasUnreadable, onChange, retryUnsaved, unsavedReason } from "../storage/store.js";
import { exportText } from "../storage/transfer.js";
import { createButton } from "./dom.js";
import { dismiss, notify } from "./notices.js";
import { saveFile } from "./sharing.js";

const UNREADABLE = "Some saved data is damaged or from a newer version. It is kept as it is, and goes into exports.";
const RETRY_EVERY = 5000;
const CHANGES_BEFORE_REMINDER = 50; // changes to sheets and notes
const REMIND_EVERY = 24 * 3600_000;

let retryTimer = 0;
/** @type {Element | null} All the keystrokes in one field count as one change. */
let lastField = null;

export function initDataWarnings() {
  onChange("held", updateUnsavedWarning);
  updateUnsavedWarning();
  onChange("unreadable", () => notify("unreadable", UNREADABLE));
  if (hasUnreadable()) notify("unreadable", UNREADABLE);
  for (const kind of ["character", "scene", "note"]) onChange(`written-${kind}`, countChange);
  onChange("exported", () => {
    if (!getDeviceValue("exported")?.changes) dismiss("export");
  });
  document.addEventListener("visibilitychange", retryUnsaved);
}

export function exportEverything() {
  saveFile(`rulebook-${new Date().toISOString().slice(0, 10)}.json`, "application/json", exportText());
  setDeviceValue("exported", { time: Date.now(), changes: 0, reminded: 0 });
}

export function exportButton() {
  return createButton("Export now", exportEverything);
}

/** Starts or stops the warning, and the retries, for changes that could not be saved. */
function updateUnsavedWarning() {
  if (unsavedReason() && !retryTimer) {
    retryTimer = setInterval(retryUnsaved, RETRY_EVERY);
    addEventListener("beforeunload", askBeforeLeaving);
    warnOfUnsaved();
  } else if (!unsavedReason()) {
    clearInterval(retryTimer);
    retryTimer = 0;
    removeEventListener("beforeunload", askBeforeLeaving);
    dismiss("storage");
  }
}

function warnOfUnsaved() {
  const warning = `This browser's storage is ${unsavedReason()}. Until they can be saved, your changes last only in this tab.`;
  notify("storage", warning, exportButton());
}

/**
 * Has the browser confirm leaving while changes are unsaved.
 * @param {BeforeUnloadEvent} event
 */
function askBeforeLeaving(event) {
  retryUnsaved();
  if (unsavedReason()) event.preventDefault();
}

/** Counts a change, and suggests an export when there have been many. */
function countChange() {
  const field = document.querySelector(":is(input, textarea):focus");
  if (field && field === lastField) return;
  lastField = field;
  if (unsavedReason()) warnOfUnsaved();
  const { time = 0, changes = 0, reminded = 0 } = getDeviceValue("exported") ?? {};
  const due = changes + 1 >= CHANGES_BEFORE_REMINDER && Date.now() - reminded > REMIND_EVERY;
  setDeviceValue("exported", { time, changes: changes + 1, reminded: due ? Date.now() : reminded });
  if (due) notify("export", "Much of your work is only in this browser, which may clear it.", exportButton());
}
