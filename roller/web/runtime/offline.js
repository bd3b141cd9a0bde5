/** Saves the site for use offline, says truthfully whether that is done, and offers each new deployment. */
import { makeButton } from "../page/dom.js";
import { notify } from "../page/notices.js";
import { status, watch } from "./python.js";
import { root, site } from "./site.js";

const CHECK_EVERY = 15 * 60_000;
const WORDING = {
  waiting: "",
  saving: "Saving for use offline…",
  ready: "Ready offline",
  failed: "Not saved for use offline: the connection dropped, or this browser's storage is full or blocked.",
  unsupported: "This browser cannot save the rulebook for use offline here.",
};

/** @type {keyof typeof WORDING} */
let state = "waiting";
let updating = false;

/** <roller-offline>: the status line at the end of each page. */
export class OfflineStatus extends HTMLElement {
  connectedCallback() {
    this.dataset.offline = state;
    this.textContent = WORDING[state];
    if (state === "failed") this.append(makeButton("Save again", register));
  }
}

/** @param {typeof state} next */
function report(next) {
  state = next;
  for (const line of document.querySelectorAll("roller-offline")) {
    if (line instanceof OfflineStatus) line.connectedCallback();
  }
}

/** It waits for Python, so that the two do not compete for the connection or fetch the runtime twice. */
export function keepOffline() {
  if (!site.offline) return;
  if (!("serviceWorker" in navigator)) return report("unsupported");
  const { serviceWorker } = navigator;
  let controlled = Boolean(serviceWorker.controller);
  serviceWorker.addEventListener("controllerchange", () => {
    if (updating) location.reload();
    else if (controlled) offerUpdate(() => location.reload()); // another tab took the update
    controlled = true;
    verify();
  });
  const begun = new AbortController();
  watch(() => {
    if (status.state === "loading" && !controlled) return;
    begun.abort();
    register();
  }, begun.signal);
  const check = async () => {
    if (document.hidden || state === "waiting") return;
    // With no signal there is no update to find, and the saved version carries on.
    const registration = await serviceWorker.getRegistration(root);
    await registration?.update().catch(() => undefined);
    if (!registration?.installing && !registration?.waiting) verify(); // a busy worker holds up its successor
  };
  document.addEventListener("visibilitychange", check);
  addEventListener("online", () => (state === "failed" ? register() : check()));
  setInterval(check, CHECK_EVERY);
}

async function register() {
  report("saving");
  try {
    const registration = await navigator.serviceWorker.register(new URL("roller-sw.js", root));
    registration.onupdatefound = () => follow(registration, registration.installing);
    follow(registration, registration.installing ?? registration.waiting);
    if (registration.active) registration.update().catch(() => undefined);
    verify();
  } catch {
    if (navigator.serviceWorker.controller) verify();
    else report("failed");
  }
}

/**
 * @param {ServiceWorkerRegistration} registration
 * @param {ServiceWorker | null} newcomer
 */
function follow(registration, newcomer) {
  if (!newcomer) return;
  const isUpdate = Boolean(registration.active);
  const changed = () => {
    if (newcomer.state === "installed" && isUpdate) {
      offerUpdate(() => {
        updating = true;
        registration.waiting?.postMessage("take-over");
      });
    } else if (newcomer.state === "activated") {
      newcomer.onstatechange = null;
    } else if (newcomer.state === "redundant" && !registration.installing && !registration.waiting) {
      // An update that cannot be saved must not leave anyone on the old rules, so it can be read online instead.
      if (isUpdate) offerUpdate(() => registration.unregister().then(() => location.reload()));
      else report("failed");
    }
  };
  newcomer.onstatechange = changed;
  changed();
}

/** @param {() => void} take */
function offerUpdate(take) {
  notify("update", "The rules have changed.", makeButton("Get the new rules", take));
}

/** A browser may evict files at any time, so the service worker is asked rather than trusted. */
async function verify() {
  const registration = await navigator.serviceWorker.getRegistration(root);
  if (registration?.scope !== root.href) return;
  const channel = new MessageChannel();
  channel.port1.onmessage = ({ data }) => {
    channel.port1.close();
    report(data ? "ready" : "failed");
  };
  registration.active?.postMessage("is-everything-saved", [channel.port2]);
}
