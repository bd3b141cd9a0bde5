/** Short messages over the page. */
import { make, makeButton } from "./dom.js";

const BRIEF = 2500;

const tray = make("div", { className: "r-notices", ariaLive: "polite" });
document.body.append(tray);

/**
 * It stays until it is dismissed, and replaces an earlier one on the same topic.
 * @param {string} topic
 * @param {...(Node | string)} content
 */
export function notify(topic, ...content) {
  const notice = show(topic, ...content);
  notice.append(makeButton("Dismiss", () => notice.remove()));
  return notice;
}

/** @param {string} topic */
export function dismiss(topic) {
  tray.querySelector(`[data-topic="${topic}"]`)?.remove();
}

/**
 * @param {HTMLElement} dock What stays at the foot of the screen.
 * @param {AbortSignal} signal
 */
export function keepNoticesAbove(dock, signal) {
  const observer = new ResizeObserver(() => tray.style.setProperty("--above", `${dock.offsetHeight}px`));
  observer.observe(dock);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    tray.style.removeProperty("--above");
  });
}

/** @param {string} text */
export function confirmBriefly(text) {
  const notice = show("brief", text);
  setTimeout(() => notice.remove(), BRIEF);
}

/**
 * @param {string} topic
 * @param {...(Node | string)} content
 */
function show(topic, ...content) {
  const notice = make("div", { className: "r-notice" }, ...content);
  notice.dataset.topic = topic;
  dismiss(topic);
  tray.append(notice);
  return notice;
}

/**
 * @param {number} number
 * @param {string} one
 */
export function counted(number, one, many = `${one}s`) {
  return `${number} ${number === 1 ? one : many}`;
}
