/** Gives orders to the service worker, which holds the keys, and keeps the device's list of editions in step with it. */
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
  const { status, ...list } = /** @type {EditionReply} */ (worker ? await ask(worker, order) : nothing);
  // What the edition left in the log stays until the device is locked, so the page has to go on offering that.
  if (!list.gm && order.action !== "lock" && getDeviceValue("editions")?.gm) list.gm = "revoked";
  setDeviceValue("editions", list.gm || list.handouts.length ? list : null);
  return status;
}

/**
 * Posts a message to a worker, and returns its reply.
 * @param {ServiceWorker} worker
 * @param {EditionOrder} order
 */
function ask(worker, order) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(order, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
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
