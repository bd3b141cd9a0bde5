/** Tells the reader which pages have changed since their last visit. */
import { createElement } from "../page/dom.js";
import { notify, pluralize } from "../page/notices.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { editionKey, root, site } from "./site.js";

const MOST_LISTED = 100;

/** Compares the saved list of pages, from site/changes.py, with the one that this device last had. */
export async function showChangedPages() {
  // The 404 page is the players' on every device, but the list that it would get is the GM's.
  if (!site.isGmEdition && getDeviceValue("editions")?.gm === "open") return;
  /** @type {[string, string, string][]} Each page's address, title and hash. */
  const pages = await (await fetch(new URL("assets/pages.json", root))).json();
  const before = getDeviceValue(editionKey("seen-pages"));
  setDeviceValue(editionKey("seen-pages"), { hashes: pages.map(([, , hash]) => hash) });
  const seen = new Set(before?.hashes);
  const changed = pages.filter(([, , hash]) => !seen.has(hash));
  if (!before || !changed.length) return;
  const items = changed.slice(0, MOST_LISTED).map(([address, title]) => {
    return createElement("li", {}, createElement("a", { href: new URL(address, root).href }, title));
  });
  const summary = createElement("summary", {}, `${pluralize(changed.length, "page")} changed since your last visit`);
  const list = createElement("ul", {}, ...items);
  notify("changes", createElement("details", { className: "r-changes", open: changed.length <= 5 }, summary, list));
}
