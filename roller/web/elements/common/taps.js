/** Treats a double tap as one tap, and holds the latest tap until Python is ready. */

import { status, watchStatus } from "../../runtime/python.js";

/** A double tap's two halves are up to 300 ms apart, plus the time that the finger rests. */
const DOUBLE_TAP = { milliseconds: 420, pixels: 24 };

/** @type {{event: MouseEvent, button: Element} | undefined} The last tap that acted. */
let lastTap;
/** @type {{owner: Element, play: () => unknown} | undefined} */
let pendingTap;

/**
 * Whether a click is the second of a double tap.
 * Its position counts as well as its button, because the first tap may have moved something else under the finger.
 * Controls marked `data-quick`, such as steppers, accept every tap.
 * @param {MouseEvent} event
 * @param {Element | null} button
 */
function isSecondTap(event, button) {
  if (!lastTap || event.timeStamp - lastTap.event.timeStamp > DOUBLE_TAP.milliseconds) return false;
  if (lastTap.button.matches("[data-quick]") && button?.matches("[data-quick]")) return false;
  const distance = Math.hypot(event.clientX - lastTap.event.clientX, event.clientY - lastTap.event.clientY);
  return button === lastTap.button || distance <= DOUBLE_TAP.pixels;
}

/**
 * Cancels a click that is the second of a double tap.
 * @param {MouseEvent} event
 */
function ignoreDoubleTap(event) {
  if (!event.detail || !(event.target instanceof Element)) return; // a click from the keyboard is never a double tap
  const button = event.target.closest("button");
  if (isSecondTap(event, button)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastTap = button?.matches('[class^="r-"], [data-action]') ? { event, button } : undefined;
  }
}

/**
 * Makes the next tap count as new after typing. A CustomEvent comes from the page, not from the reader.
 * @param {Event} event
 */
function forgetTap(event) {
  if (!(event instanceof CustomEvent)) lastTap = undefined;
}

/**
 * Runs an action now, or when Python is ready, unless a later tap has replaced it by then.
 * @param {Element} owner
 * @param {() => unknown} play
 */
export function whenReady(owner, play) {
  takePendingTap();
  if (status.state === "ready") return play();
  pendingTap = { owner, play };
  markWaiting(owner, true);
}

function takePendingTap() {
  const tap = pendingTap;
  pendingTap = undefined;
  if (tap) markWaiting(tap.owner, false);
  return tap;
}

/**
 * Marks an element as having a tap that waits for Python.
 * @param {Element} owner
 * @param {boolean} waiting
 */
function markWaiting(owner, waiting) {
  owner.toggleAttribute("data-tapped", waiting);
  const result = owner.querySelector(".r-result");
  if (result) result.ariaBusy = waiting ? "true" : null;
}

addEventListener("click", ignoreDoubleTap, { capture: true });
addEventListener("input", forgetTap, { capture: true });
watchStatus(() => {
  const tap = status.state === "ready" ? takePendingTap() : undefined;
  if (tap?.owner.isConnected) tap.play();
});
