/** The GM's controls: the bar that the build puts on each page, and the way back from the players' view. */
import { createButton, createElement, MountedElement } from "../page/dom.js";
import { loadLiveTable } from "../page/group-play.js";
import { notify } from "../page/notices.js";
import { copyToClipboard } from "../page/sharing.js";
import { root } from "../runtime/site.js";
import { getDeviceValue } from "../storage/device.js";
import { tableRole } from "../storage/live-table.js";
import { onChange } from "../storage/store.js";
import { forgetSecrets } from "./forget.js";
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

/** Removes every key and encrypted file, and all that the GM's edition has left in storage. */
export async function lockDevice() {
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
