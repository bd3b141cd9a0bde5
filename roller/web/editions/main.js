/** Encrypted editions. This is loaded only on a device that has one, or that has been given a link to one. */
import { createButton, createElement } from "../page/dom.js";
import { notify } from "../page/notices.js";
import { isSecretPage } from "../page/secrets.js";
import { showChangedPages } from "../runtime/changed-pages.js";
import { offerUpdate } from "../runtime/deployment.js";
import { root, site } from "../runtime/site.js";
import { getDeviceValue } from "../storage/device.js";
import { rememberSecretGames } from "../storage/players-view.js";
import { onChange } from "../storage/store.js";
import { forgetSecrets, forgetThisTab } from "./forget.js";
import { GmBar, lockDevice, showPlayersViewBar } from "./gm-bar.js";
import { drawHandoutList } from "./handout-list.js";
import { sendOrder } from "./worker-client.js";

export { openLink } from "./links.js";

const CHECK_EVERY = site.isPreview ? 1500 : 15 * 60_000;

const gmState = () => getDeviceValue("editions")?.gm;
const stateAtLoad = site.isGmEdition ? "open" : gmState();

/** Loads the page again if another edition should answer it now. A secret page has no other, so that goes home. */
function reloadIfEditionChanged() {
  const state = gmState();
  if (state === stateAtLoad) return;
  if (!state) {
    forgetThisTab();
    addEventListener("pagehide", forgetSecrets); // until then, a late reply from Python may store one again
  }
  if (state === "open") return location.reload();
  const hasNoOtherEdition = isSecretPage();
  document.body.style.display = "none"; // nothing secret may stay on the screen while the other edition loads
  if (hasNoOtherEdition) location.replace(root);
  else location.reload();
}

/** Asks whether there is a newer publication, and offers it. */
async function checkForUpdate() {
  if (document.hidden || !navigator.serviceWorker || !getDeviceValue("editions")) return;
  if ((await sendOrder({ action: "check" })) !== "changed") return;
  const update = async () => {
    await sendOrder({ action: "update" });
    // The players' files may have changed too.
    const waiting = (await navigator.serviceWorker.getRegistration(root))?.waiting;
    if (!waiting) return location.reload();
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    waiting.postMessage("take-over");
  };
  if (site.isPreview) update();
  else if (site.isGmEdition) offerUpdate(update);
}

document.head.append(createElement("link", { rel: "stylesheet", href: new URL("device.css", import.meta.url).href }));
customElements.define("roller-gm-bar", GmBar);
if (site.isGmEdition && gmState()) rememberSecretGames();
if (stateAtLoad === "paused") showPlayersViewBar();
if (stateAtLoad === "revoked") {
  const message = "The GM's edition is closed on this device: its link has changed, or the browser has cleared it.";
  notify(
    "edition",
    `${message} Open the GM's link again, or lock the device.`,
    createButton("Lock this device", lockDevice),
  );
}

onChange("editions", () => {
  reloadIfEditionChanged();
  drawHandoutList();
});
addEventListener("pageshow", ({ persisted }) => persisted && reloadIfEditionChanged());
const container = document.querySelector('[data-md-component="container"]')?.parentElement;
if (container) new MutationObserver(drawHandoutList).observe(container, { childList: true });
drawHandoutList();

// Another tab may have left the edition while this page was loading.
if (site.isGmEdition && gmState() !== "open") sendOrder({ action: "list" }).then(reloadIfEditionChanged);

document.addEventListener("visibilitychange", checkForUpdate);
if (site.isGmEdition) showChangedPages().catch(() => undefined);
setInterval(checkForUpdate, CHECK_EVERY);
checkForUpdate();
