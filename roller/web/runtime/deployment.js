/** Checks whether the site is still at its address, and shows notices about updates and moves. */

import { exportButton } from "../page/data-warnings.js";
import { createButton } from "../page/dom.js";
import { dismiss, notify } from "../page/notices.js";
import { root } from "./site.js";

/** The service worker leaves an address with this query to the network. It must not stay, or be bookmarked. */
const BYPASS_CACHE_QUERY = "?new-address";
if (location.search === BYPASS_CACHE_QUERY) history.replaceState(history.state, "", location.pathname);

/**
 * Asks the server whether the site is still here.
 * GitHub Pages answers 301 after a move to a custom domain, and 404 after a rename.
 * @returns {Promise<"here" | "moved" | "gone" | "unknown">}
 */
export async function checkDeployment() {
  try {
    const response = await fetch(new URL("roller-sw.js", root), { redirect: "manual", cache: "no-store" });
    if (response.type === "opaqueredirect") return "moved";
    if ([404, 410].includes(response.status)) return "gone";
    return response.ok ? "here" : "unknown";
  } catch {
    return "unknown";
  }
}

/**
 * Shows the "Get the new rules" notice.
 * @param {() => void} applyUpdate
 * @param {string} text
 */
export function offerUpdate(applyUpdate, text = "The rules have changed.") {
  notify("update", text, createButton("Get the new rules", applyUpdate));
}

/**
 * Says that the site has moved or gone. With no argument, removes that notice.
 * @param {"moved" | "gone"} [siteMove]
 */
export function reportSiteMove(siteMove) {
  const advice = "Your characters do not follow by themselves: export them here, and import them there.";
  if (siteMove === "moved") {
    const go = createButton("Go to the new address", () => location.assign(location.pathname + BYPASS_CACHE_QUERY));
    notify("departure", `This rulebook has moved to a new address. ${advice}`, exportButton(), go);
  } else if (siteMove === "gone") {
    const message =
      "This rulebook has gone from this address, or moved, and this is an old copy. Ask your host for the new address.";
    notify("departure", `${message} ${advice}`, exportButton());
  } else {
    dismiss("departure");
  }
}
