/** The GM's controls: the bar that the build puts on each page, and the way back from the players' view. */
import { exportButton } from "../page/data-warnings.js";
import { createButton, createElement, MountedElement } from "../page/dom.js";
import { loadLiveTable } from "../page/group-play.js";
import { notify } from "../page/notices.js";
import { copyToClipboard } from "../page/sharing.js";
import { root, site } from "../runtime/site.js";
import { getDeviceValue } from "../storage/device.js";
import { tableRole } from "../storage/live-table.js";
import { onChange } from "../storage/store.js";
import { forgetSecrets, wouldLoseWork } from "./forget.js";
import { sendOrder } from "./worker-client.js";

/** <roller-gm-bar>: on a handout, it has the handout's key in `data-handout`. */
export class GmBar extends MountedElement {
  connectedCallback() {
    const key = this.dataset.handout ?? "";
    /** @type {Record<string, () => unknown>} */
    const actions = {
      "see-as-player": () => sendOrder({ action: "pause" }),
      lock: lockDevice,
      "copy-handout": () => copyToClipboard(`${root}#handout=${key}`, "Handout link"),
      "give-handout": async () => (await loadLiveTable())?.giveHandout(key),
    };
    const act = (/** @type {Event} */ { target }) => {
      if (target instanceof HTMLElement) actions[target.dataset.action ?? ""]?.();
    };
    this.addEventListener("click", act, { signal: this.signal });
    const showGiveButton = () => {
      const give = this.querySelector('[data-action="give-handout"]');
      give?.toggleAttribute("hidden", tableRole() !== "gm");
    };
    onChange("table", showGiveButton, this.signal);
    showGiveButton();
  }
}

/** Locks the device. It asks first if that would delete a character or notes. */
export function lockDevice() {
  if (!wouldLoseWork()) return lockNow();
  const warning = "Not locked yet. Locking deletes your characters and notes of games whose sheet is secret.";
  const confirm = createButton("Delete them and lock", lockNow);
  if (site.isGmEdition) notify("edition", `${warning} To keep them, export first.`, exportButton(), confirm);
  else notify("edition", `${warning} To keep them, export from the GM's edition first.`, confirm);
}

/** Removes every key and encrypted file, and all that the GM's edition has left in storage. */
async function lockNow() {
  forgetSecrets();
  await sendOrder({ action: "lock" });
  if (getDeviceValue("editions")?.gm)
    notify("edition", "This device could not be locked. Reload the page, and try again.");
}

/** Shows a strip above the players' site, by which the GM gets back. */
export function showPlayersViewBar() {
  const back = createButton("Back to the GM's edition", () => sendOrder({ action: "resume" }));
  const lock = createButton("Lock this device", lockDevice);
  document.body.prepend(
    createElement("aside", { className: "r-players-view", ariaLabel: "The players' view" }, back, lock),
  );
}
