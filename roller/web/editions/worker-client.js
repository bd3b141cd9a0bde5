/** Gives orders to the service worker, which holds the keys, and keeps the device's list of editions in step with it. */
import { askWorker } from "../runtime/ask-worker.js";
import { root } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";

/**
 * Sends an order, and returns how it went.
 * @param {EditionOrder} order
 * @returns {Promise<EditionStatus>}
 */
export async function sendOrder(order) {
  const registration = await navigator.serviceWorker.getRegistration(root);
  const worker = registration?.scope === root.href ? registration.active : null;
  const nothing = { status: "failed", handouts: [] };
  const { status, ...list } = /** @type {EditionReply} */ (worker ? await askWorker(worker, order) : nothing);
  // What the edition left in the log stays until the device is locked, so the page has to go on offering that.
  if (!list.gm && order.action !== "lock" && getDeviceValue("editions")?.gm) list.gm = "revoked";
  setDeviceValue("editions", list.gm || list.handouts.length ? list : null);
  return status;
}

/** Installs the site's newest service worker and puts it in charge. Throws if that fails. */
export async function startNewestWorker() {
  const registration = await navigator.serviceWorker.register(new URL("roller-sw.js", root));
  if (registration.active && !registration.installing) await registration.update().catch(() => undefined);
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  await new Promise((resolve, reject) => {
    const follow = () => {
      if (worker?.state === "installed") worker.postMessage("take-over");
      else if (worker?.state === "activated") resolve(undefined);
      else if (!worker || worker.state === "redundant") reject(new Error("The service worker did not install."));
    };
    worker?.addEventListener("statechange", follow);
    follow();
  });
}
