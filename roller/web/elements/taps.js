/** What a hasty finger means: a double tap is one tap, and of the taps made while Python loads only the last counts. */

import { status, watch } from "../runtime/python.js";

/** A double tap's two halves are up to 300 ms apart, plus the time that the finger rests. */
const DOUBLE_TAP = { milliseconds: 420, pixels: 24 };

/** @type {{event: MouseEvent, button: Element} | undefined} The last tap that acted. */
let last;
/** @type {{owner: Element, play: () => unknown} | undefined} */
let held;

/**
 * The place counts as well as the button, because the first tap may have slid something else under the finger.
 * Steppers, tracks and others marked `data-quick` take every tap.
 * @param {MouseEvent} event
 * @param {Element | null} button
 */
function isSecondHalf(event, button) {
  if (!last || event.timeStamp - last.event.timeStamp > DOUBLE_TAP.milliseconds) return false;
  if (last.button.matches("[data-quick]") && button?.matches("[data-quick]")) return false;
  const distance = Math.hypot(event.clientX - last.event.clientX, event.clientY - last.event.clientY);
  return button === last.button || distance <= DOUBLE_TAP.pixels;
}

/** @param {MouseEvent} event */
function screenClick(event) {
  if (!event.detail || !(event.target instanceof Element)) return; // the keyboard does not slip
  const button = event.target.closest("button");
  if (isSecondHalf(event, button)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    last = button?.matches('[class^="r-"], [data-action]') ? { event, button } : undefined;
  }
}

/** @param {Event} event After typing, a tap is a new one. A CustomEvent is the page typing for the reader. */
function forgetTap(event) {
  if (!(event instanceof CustomEvent)) last = undefined;
}

/**
 * Plays now, or else when Python is ready, unless another tap anywhere on the page has taken its place by then.
 * @param {Element} owner
 * @param {() => unknown} play
 */
export function whenReady(owner, play) {
  release();
  if (status.state === "ready") return play();
  held = { owner, play };
  markWaiting(owner, true);
}

function release() {
  const tap = held;
  held = undefined;
  if (tap) markWaiting(tap.owner, false);
  return tap;
}

/**
 * @param {Element} owner
 * @param {boolean} waiting
 */
function markWaiting(owner, waiting) {
  owner.toggleAttribute("data-tapped", waiting);
  const result = owner.querySelector(".r-result");
  if (result) result.ariaBusy = waiting ? "true" : null;
}

addEventListener("click", screenClick, { capture: true });
addEventListener("input", forgetTap, { capture: true });
watch(() => {
  const tap = status.state === "ready" ? release() : undefined;
  if (tap?.owner.isConnected) tap.play();
});
