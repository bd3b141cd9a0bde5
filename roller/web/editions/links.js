/** Opens the GM's link, or a handout's. */
import { fromBase64 } from "../page/base64.js";
import { createButton, createElement } from "../page/dom.js";
import { notify } from "../page/notices.js";
import { root } from "../runtime/site.js";
import { getDeviceValue } from "../storage/device.js";
import { sendOrder, startNewestWorker } from "./worker-client.js";

/** @typedef {"gm" | "handout"} Kind */

const KEY = /^[\w-]{43}$/;
const CUT_OFF = "This link is cut off or mistyped. Copy the whole of it, and open it again.";
const NO_WORKER =
  "This browser cannot open that link here: it has no service worker. Open the link in a normal window of Safari, " +
  "Chrome or Firefox, not a private one or inside another app.";
const FAILED =
  "The link could not be opened: the connection dropped, a file is damaged, or this browser's storage is full or " +
  "blocked. Nothing has changed. Open the link again.";
const OUTDATED = {
  gm: "This GM's link is wrong or out of date. The current one is in GM-LINK.md, beside the rulebook's mkdocs.yml.",
  handout: "This handout's link is wrong or out of date. Ask your GM for a new one.",
};

let latestLink = "";

/**
 * Checks a link. A handout then opens by itself, and the GM's edition after one tap.
 * @param {string} fragment Such as "#gm=…".
 */
export async function openLink(fragment) {
  const [, name, written] = /^#(gm|handout)=(.*)/s.exec(fragment) ?? [];
  const kind = /** @type {Kind} */ (name);
  const key = written.replace(/(%3E|[>).,])+$/i, ""); // punctuation that was copied with it
  latestLink = fragment;
  const problem = await findLinkProblem(kind, key);
  if (fragment !== latestLink) return; // a slow answer about an earlier link must not replace this one's notice
  if (problem) return notify("edition", problem);
  if (kind === "handout") return receiveHandout(key, (home) => location.assign(home));
  const open = createButton("Open the GM's edition", async () => {
    if (await storeKey(kind, key)) location.reload();
  });
  notify("edition", "This link shows every secret of the rulebook on this device, until you lock it.", open);
}

/**
 * Keeps a handout on this device.
 * @param {string} key
 * @param {(home: URL, title: string) => void} [then] By default, a notice offers to read it.
 * @returns {Promise<boolean>} Whether it arrived.
 */
export async function receiveHandout(key, then = announceHandout) {
  const handout = KEY.test(key) && (await storeKey("handout", key)) && getDeviceValue("editions")?.handouts.at(-1);
  if (handout) then(new URL(handout.home, root), handout.title);
  return Boolean(handout);
}

/**
 * Tells the player of a handout.
 * @param {URL} home
 * @param {string} title
 */
function announceHandout(home, title) {
  notify("edition", "The GM has given you a handout:", createElement("a", { href: home.href }, title));
}

/**
 * Returns what stops a link from opening, without changing anything.
 * It derives the manifest's name as workers/editions.js does, since no worker may be installed yet.
 * @param {Kind} kind
 * @param {string} key
 */
async function findLinkProblem(kind, key) {
  if (!KEY.test(key)) return CUT_OFF;
  if (!navigator.serviceWorker || !crypto.subtle) return NO_WORKER;
  const secret = await crypto.subtle.importKey("raw", fromBase64(key), "HKDF", false, ["deriveBits"]);
  const info = new TextEncoder().encode("roller manifest");
  const bits = await crypto.subtle.deriveBits(
    { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info },
    secret,
    128,
  );
  const name = Array.from(new Uint8Array(bits), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const manifest = await fetch(new URL(`assets/encrypted/${name}`, root), { cache: "no-store" }).catch(() => undefined);
  return manifest?.status === 404 ? OUTDATED[kind] : "";
}

/**
 * Gives a key to the service worker, and says so if that fails.
 * @param {Kind} kind
 * @param {string} key
 */
async function storeKey(kind, key) {
  if (!navigator.serviceWorker) {
    notify("edition", NO_WORKER);
    return false;
  }
  const waiting = notify("edition", kind === "gm" ? "Opening the GM's edition…" : "Opening the handout…");
  const status = await startNewestWorker().then(
    () => sendOrder({ action: "open", kind, key }),
    () => "failed",
  );
  waiting.remove();
  if (status !== "ok") notify("edition", status === "outdated" ? OUTDATED[kind] : FAILED);
  return status === "ok";
}
