/** Helpers for links, the clipboard and downloads. */
import { createElement } from "./dom.js";
import { dismiss, notify, showToast } from "./notices.js";

/**
 * Copies text, or shows it for copying by hand if the browser refuses.
 * @param {string} text
 * @param {string} what
 * @param {...(Node | string)} remark More to say about it. The notice then stays until it is dismissed.
 */
export async function copyToClipboard(text, what, ...remark) {
  dismiss("copy");
  try {
    await navigator.clipboard.writeText(text);
    if (remark.length) notify("copy", `${what} copied. `, ...remark);
    else showToast(`${what} copied.`);
  } catch {
    const box = createElement("textarea", { value: text, readOnly: true, ariaLabel: what });
    notify("copy", "This browser would not copy it for you. Copy it from here:", box, ...remark);
    box.select();
  }
}

/**
 * Downloads text as a file.
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function saveFile(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  createElement("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Returns this page's URL with no query or fragment.
 * @returns {URL}
 */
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
 * Adds one owner's inputs to a URL's query.
 * @param {URL} url It is changed, and given back.
 * @param {string} owner
 * @param {Values} values
 */
export function withValues(url, owner, values) {
  for (const [name, value] of Object.entries(values)) url.searchParams.set(`${owner}.${name}`, value);
  return url;
}
