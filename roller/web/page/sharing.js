/** Getting things out of the page: links, the clipboard and files. */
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
 * The inputs that the page's address carries for one owner, as `dread.check.attribute=3` does for `dread.check`.
 * @param {string} owner
 * @returns {Values}
 */
export function linkedValues(owner) {
  const prefix = `${owner}.`;
  const pairs = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(pairs.map(([name, value]) => [name.slice(prefix.length), value]));
}

/**
 * @param {URL} url It is changed, and given back.
 * @param {string} owner
 * @param {Values} values
 */
export function withValues(url, owner, values) {
  for (const [name, value] of Object.entries(values)) url.searchParams.set(`${owner}.${name}`, value);
  return url;
}
