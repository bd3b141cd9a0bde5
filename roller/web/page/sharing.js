/** Getting things out of the page: links, the clipboard and files. */
import { readValues } from "../elements/controls.js";
import { make } from "./dom.js";
import { confirmBriefly, notify } from "./notices.js";

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    confirmBriefly(`${what} copied.`);
  } catch {
    const box = make("textarea", { value: text, readOnly: true, ariaLabel: what });
    notify("copy", "This browser would not copy it for you. Copy it from here:", box);
    box.select();
  }
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function saveFile(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @returns {URL} This page, with no query or fragment. */
export function pageUrl() {
  return new URL(location.pathname, location.href);
}

/**
 * Copies a link that carries the inputs in these roles. Each is named for its calculator: `dread.check.attribute=3`.
 * @param {HTMLElement} calculator
 * @param {...("own" | "challenge" | "ruling")} roles
 */
export function copyLink(calculator, ...roles) {
  const url = pageUrl();
  const values = readValues(calculator, roles.map((role) => `[data-role="${role}"]:not([name^="plan-"])`).join());
  for (const [name, value] of Object.entries(values)) url.searchParams.set(`${calculator.id}.${name}`, value);
  url.hash = calculator.id;
  return copy(url.href, "Link");
}

/**
 * Keeps what the page's address carries in step with the controls, so that a reload does not undo a later change.
 * @param {HTMLElement} calculator
 */
export function updateLink(calculator) {
  const url = new URL(location.href);
  const linked = linkedValues(calculator);
  const changed = Object.entries(readValues(calculator)).filter(([name, value]) => (linked[name] ?? value) !== value);
  for (const [name, value] of changed) url.searchParams.set(`${calculator.id}.${name}`, value);
  if (changed.length) history.replaceState(history.state, "", url);
}

/**
 * @param {HTMLElement} calculator
 * @returns {Values}
 */
export function linkedValues(calculator) {
  const prefix = `${calculator.id}.`;
  const pairs = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(pairs.map(([name, value]) => [name.slice(prefix.length), value]));
}
