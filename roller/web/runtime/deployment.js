/** What has become of the site that this copy was saved from, and how the reader is told. */
import { makeButton } from "../page/dom.js";
import { dismiss, notify } from "../page/notices.js";
import { exportButton } from "../page/safekeeping.js";
import { root } from "./site.js";

/** The service worker leaves an address with this query to the network. It must not stay, or be bookmarked. */
const PAST_THE_COPY = "?new-address";
if (location.search === PAST_THE_COPY) history.replaceState(history.state, "", location.pathname);

/**
 * GitHub Pages answers 301 after a move to a custom domain, and 404 after a rename.
 * @returns {Promise<"here" | "moved" | "gone" | "unknown">}
 */
export async function deployment() {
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
 * @param {() => void} take
 * @param {string} text
 */
export function offerUpdate(take, text = "The rules have changed.") {
  notify("update", text, makeButton("Get the new rules", take));
}

/** @param {"moved" | "gone"} [departure] Without one, the site is back. */
export function reportDeparture(departure) {
  const advice = "Your characters do not follow by themselves: export them here, and import them there.";
  if (departure === "moved") {
    const go = makeButton("Go to the new address", () => location.assign(location.pathname + PAST_THE_COPY));
    notify("departure", `This rulebook has moved to a new address. ${advice}`, exportButton(), go);
  } else if (departure === "gone") {
    const news =
      "This rulebook has gone from this address, or moved, and this is an old copy. Ask your host for the new address.";
    notify("departure", `${news} ${advice}`, exportButton());
  } else {
    dismiss("departure");
  }
}
