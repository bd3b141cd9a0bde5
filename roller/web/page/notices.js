/** Shows short notices and dialogs over the page. */
import { createButton, createElement } from "./dom.js";

const TOAST_DURATION = 2500;

const tray = createElement("div", { className: "r-notices", ariaLive: "polite" });
document.body.append(tray);

/**
 * Shows a notice until it is dismissed. It replaces an earlier one on the same topic.
 * @param {string} topic
 * @param {...(Node | string)} content
 */
export function notify(topic, ...content) {
  const notice = show(topic, ...content);
  notice.append(createButton("Dismiss", () => notice.remove()));
  return notice;
}

/**
 * Removes the notice on a topic.
 * @param {string} topic
 */
export function dismiss(topic) {
  tray.querySelector(`[data-topic="${topic}"]`)?.remove();
}

/**
 * Positions the notices above a fixed bar.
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

/**
 * Shows a notice that goes away by itself.
 * @param {string} text
 */
export function showToast(text) {
  const notice = show("brief", text);
  setTimeout(() => notice.remove(), TOAST_DURATION);
}

/**
 * Adds a notice to the page.
 * @param {string} topic
 * @param {...(Node | string)} content
 */
function show(topic, ...content) {
  const notice = createElement("div", { className: "r-notice" }, ...content);
  notice.dataset.topic = topic;
  dismiss(topic);
  tray.append(notice);
  return notice;
}

/**
 * Opens a modal dialog that removes itself when closed.
 * @param {string} label
 * @param {...(Node | string)} content
 */
export function openDialog(label, ...content) {
  const title = createElement("p", { className: "r-title" }, label);
  const dialog = createElement("dialog", { className: "r-dialog md-typeset", ariaLabel: label }, title, ...content);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Formats a count with its noun, as in "2 rolls".
 * @param {number} number
 * @param {string} singular
 */
export function pluralize(number, singular, plural = `${singular}s`) {
  return `${number} ${number === 1 ? singular : plural}`;
}
