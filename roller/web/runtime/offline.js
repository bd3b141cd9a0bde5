/** Registers the service worker, shows whether the site is saved for use offline, and checks for updates. */

import { createButton } from "../page/dom.js";
import { notify } from "../page/notices.js";
import { askWorker } from "./ask-worker.js";
import { showChangedPages } from "./changed-pages.js";
import { checkDeployment, offerUpdate, reportSiteMove } from "./deployment.js";
import { status, watchStatus } from "./python.js";
import { root, site } from "./site.js";

const CHECK_EVERY = 15 * 60_000;
const STATUS_TEXT = {
  waiting: "",
  saving: "Saving for use offline…",
  ready: "Ready offline",
  failed: "Not saved for use offline: the connection dropped, or this browser's storage is full or blocked.",
  outdated: "The new rules could not be saved yet. With no signal, you get the older ones.",
  moved: "This is an old copy: the rulebook has moved.",
  gone: "This is an old copy: the rulebook is no longer at this address.",
  unsupported: "This browser cannot save the rulebook for use offline here.",
};

/** @type {keyof typeof STATUS_TEXT} */
let state = "waiting";
/**
 * Set if the site has left its address. The status line shows this before anything else.
 * @type {"moved" | "gone" | undefined}
 */
let siteMove;
let updating = false;
/** @type {number[]} The sizes of the large files that are not saved. */
let unsavedSizes = [];

/** <roller-offline>: the status line at the end of each page. */
export class OfflineStatus extends HTMLElement {
  connectedCallback() {
    const shown = siteMove ?? state;
    this.dataset.offline = shown;
    this.textContent = STATUS_TEXT[shown];
    if (shown === "failed") this.append(createButton("Save again", register));
    if (shown !== "ready" || !unsavedSizes.length) return;
    const size = `${Math.max(0.1, unsavedSizes.reduce((sum, bytes) => sum + bytes) / 1e6).toFixed(1)} MB`;
    const which = unsavedSizes.length > 1 ? `${unsavedSizes.length} large files, each` : "one large file, which is";
    this.append(
      `, except for ${which} kept once you open it.`,
      createButton(`Save everything (${size})`, saveEverything),
    );
  }
}

async function saveEverything() {
  setState("saving");
  await refreshStatus("save-everything");
  if (unsavedSizes.length)
    notify("offline", "Not everything was saved: the connection dropped, or the storage is full.");
}

/**
 * Sets the state, and updates the status lines.
 * @param {typeof state} next
 */
function setState(next) {
  state = next;
  for (const line of document.querySelectorAll("roller-offline")) {
    if (line instanceof OfflineStatus) line.connectedCallback();
  }
}

/** Starts saving the site once Python has loaded, so that the two do not compete for the connection. */
export function initOffline() {
  if (!site.offline) return;
  if (!("serviceWorker" in navigator)) return setState("unsupported");
  const { serviceWorker } = navigator;
  let controlled = Boolean(serviceWorker.controller);
  serviceWorker.addEventListener("controllerchange", () => {
    if (updating) location.reload();
    else if (controlled) offerUpdate(() => location.reload()); // another tab took the update
    controlled = true;
    refreshStatus();
  });
  serviceWorker.onmessage = ({ data }) => {
    if (data === "saved-more" && state === "ready") refreshStatus();
  };
  const started = new AbortController();
  watchStatus(() => {
    if (status.state === "loading") return;
    started.abort();
    register();
  }, started.signal);
  const check = async () => {
    if (document.hidden || state === "waiting") return;
    const registration = await serviceWorker.getRegistration(root);
    if (registration) await checkForUpdate(registration);
    if (!registration?.installing && !registration?.waiting) refreshStatus(); // a busy worker holds up its successor
  };
  document.addEventListener("visibilitychange", check);
  addEventListener("online", () => (state === "failed" ? register() : check()));
  setInterval(check, CHECK_EVERY);
}

async function register() {
  setState("saving");
  try {
    const registration = await navigator.serviceWorker.register(new URL("roller-sw.js", root));
    registration.onupdatefound = () => watchInstall(registration, registration.installing);
    watchInstall(registration, registration.installing ?? registration.waiting);
    if (registration.active) checkForUpdate(registration);
    refreshStatus();
  } catch {
    if (navigator.serviceWorker.controller) refreshStatus();
    else setState("failed");
  }
}

/**
 * Checks for a new deployment, or a move. With no connection the saved version carries on.
 * @param {ServiceWorkerRegistration} registration
 */
async function checkForUpdate(registration) {
  const found = await registration.update().then(() => /** @type {const} */ ("here"), checkDeployment);
  const now = found === "here" ? undefined : found;
  if (now === "unknown" || now === siteMove) return;
  siteMove = now;
  reportSiteMove(siteMove);
  setState(state);
}

/**
 * Follows a new service worker's installation, and offers the update.
 * @param {ServiceWorkerRegistration} registration
 * @param {ServiceWorker | null} newWorker
 */
function watchInstall(registration, newWorker) {
  if (!newWorker) return;
  const isUpdate = Boolean(registration.active);
  const changed = () => {
    if (newWorker.state === "installed" && isUpdate) {
      offerUpdate(() => {
        updating = true;
        registration.waiting?.postMessage("take-over");
      });
    } else if (newWorker.state === "activated") {
      newWorker.onstatechange = null;
    } else if (newWorker.state === "redundant" && !registration.installing && !registration.waiting) {
      if (!isUpdate) setState("failed");
      else if (state !== "outdated") offerUpdate(() => readOnline(registration));
    }
  };
  newWorker.onstatechange = changed;
  changed();
}

/**
 * Switches to the network when an update cannot be saved. The saved copy stays, for use offline.
 * @param {ServiceWorkerRegistration} registration
 */
async function readOnline(registration) {
  if ((await checkDeployment()) !== "here") {
    const problem = "The new rules need a connection. Your saved copy still works.";
    return offerUpdate(() => readOnline(registration), problem);
  }
  await askWorker(registration.active, "read-online");
  location.reload();
}

/** Asks the service worker what is saved, since a browser may evict files at any time. */
async function refreshStatus(message = "what-is-saved") {
  const registration = await navigator.serviceWorker.getRegistration(root);
  if (registration?.scope !== root.href) return;
  const answer = /** @type {{state: typeof state, left: number[]}} */ (await askWorker(registration.active, message));
  unsavedSizes = answer.left;
  const isNewlySaved = answer.state === "ready" && state !== "ready";
  if (isNewlySaved && !site.isGmEdition) showChangedPages().catch(() => undefined); // the GM's shows them as it opens
  setState(answer.state);
}
