/** Saves the site for use offline, says truthfully whether that is done, and keeps an eye on the deployment. */
import { makeButton } from "../page/dom.js";
import { notify } from "../page/notices.js";
import { deployment, offerUpdate, reportDeparture } from "./deployment.js";
import { status, watch } from "./python.js";
import { root, site } from "./site.js";

const CHECK_EVERY = 15 * 60_000;
const WORDING = {
  waiting: "",
  saving: "Saving for use offline…",
  ready: "Ready offline",
  failed: "Not saved for use offline: the connection dropped, or this browser's storage is full or blocked.",
  outdated: "The new rules could not be saved yet. With no signal, you get the older ones.",
  moved: "This is an old copy: the rulebook has moved.",
  gone: "This is an old copy: the rulebook is no longer at this address.",
  unsupported: "This browser cannot save the rulebook for use offline here.",
};

/** @type {keyof typeof WORDING} */
let state = "waiting";
/** @type {"moved" | "gone" | undefined} It matters more than whether the copy is whole. */
let departure;
let updating = false;
/** @type {number[]} The sizes of the large files that are not saved. */
let left = [];

/** <roller-offline>: the status line at the end of each page. */
export class OfflineStatus extends HTMLElement {
  connectedCallback() {
    const shown = departure ?? state;
    this.dataset.offline = shown;
    this.textContent = WORDING[shown];
    if (shown === "failed") this.append(makeButton("Save again", register));
    if (shown !== "ready" || !left.length) return;
    const size = `${Math.max(0.1, left.reduce((sum, bytes) => sum + bytes) / 1e6).toFixed(1)} MB`;
    const which = left.length > 1 ? `${left.length} large files, each` : "one large file, which is";
    this.append(
      `, except for ${which} kept once you open it.`,
      makeButton(`Save everything (${size})`, saveEverything),
    );
  }
}

async function saveEverything() {
  report("saving");
  await verify("save-everything");
  if (left.length) notify("offline", "Not everything was saved: the connection dropped, or the storage is full.");
}

/** @param {typeof state} next */
function report(next) {
  state = next;
  for (const line of document.querySelectorAll("roller-offline")) {
    if (line instanceof OfflineStatus) line.connectedCallback();
  }
}

/** It waits for Python, so that the two do not compete for the connection or the processor. */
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
  serviceWorker.onmessage = ({ data }) => data === "saved-more" && state === "ready" && verify();
  const begun = new AbortController();
  watch(() => {
    if (status.state === "loading") return;
    begun.abort();
    register();
  }, begun.signal);
  const check = async () => {
    if (document.hidden || state === "waiting") return;
    const registration = await serviceWorker.getRegistration(root);
    if (registration) await lookForUpdate(registration);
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
    if (registration.active) lookForUpdate(registration);
    verify();
  } catch {
    if (navigator.serviceWorker.controller) verify();
    else report("failed");
  }
}

/**
 * With no signal there is no update to find, and the saved version carries on.
 * @param {ServiceWorkerRegistration} registration
 */
async function lookForUpdate(registration) {
  const found = await registration.update().then(() => /** @type {const} */ ("here"), deployment);
  const now = found === "here" ? undefined : found;
  if (now === "unknown" || now === departure) return;
  departure = now;
  reportDeparture(departure);
  report(state);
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
      if (!isUpdate) report("failed");
      else if (state !== "outdated") offerUpdate(() => readOnline(registration));
    }
  };
  newcomer.onstatechange = changed;
  changed();
}

/**
 * An update that cannot be saved must not leave anyone on the old rules, nor cost them the copy that they have.
 * @param {ServiceWorkerRegistration} registration
 */
async function readOnline(registration) {
  if ((await deployment()) !== "here") {
    const problem = "The new rules need a connection. Your saved copy still works.";
    return offerUpdate(() => readOnline(registration), problem);
  }
  await askWorker(registration, "read-online");
  location.reload();
}

/** A browser may evict files at any time, so the service worker is asked rather than trusted. */
async function verify(question = "what-is-saved") {
  const registration = await navigator.serviceWorker.getRegistration(root);
  if (registration?.scope !== root.href) return;
  const answer = await askWorker(registration, question);
  left = answer.left;
  report(answer.state);
}

/**
 * @param {ServiceWorkerRegistration} registration
 * @param {string} question
 * @returns {Promise<{state: typeof state, left: number[]}>}
 */
function askWorker(registration, question) {
  const { port1, port2 } = new MessageChannel();
  registration.active?.postMessage(question, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}
