/** The entry point. It defines the calculators' elements, and loads everything else later. */
import { initDiscord } from "./discord/invitation.js";
import { Deck, SiteLink } from "./elements/calculators/table.js";
import { Inline, Widget } from "./elements/calculators/widget.js";
import { initGroupPlay } from "./page/group-play.js";
import { status, watchStatus } from "./runtime/python.js";
import { loadedConfig, pageConfig, site } from "./runtime/site.js";
import { getDeviceValue } from "./storage/device.js";
import { onChange } from "./storage/store.js";

/** Loads the modules that calculators do not need. Each module costs a request, which delays Python's start. */
const loadDeferred = () => import("./deferred.js");
const needsDeferred = () =>
  document.querySelector(
    ":not(:defined, roller-widget, roller-inline, roller-link, roller-deck, roller-offline, roller-gm-bar)",
  );

if (needsDeferred()) await loadDeferred();
customElements.define("roller-deck", Deck);
customElements.define("roller-widget", Widget);
customElements.define("roller-inline", Inline);
customElements.define("roller-link", SiteLink);
watchStatus(() => {
  if (status.state !== "loading") loadDeferred().catch(() => undefined); // the next page tries again
});

addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.matches('[data-action="print"]')) print();
});

const earlyClicks = window.rollerEarlyClicks ?? [];
delete window.rollerEarlyClicks;
for (const target of earlyClicks) {
  if (target instanceof Element) /** @type {HTMLElement | null} */ (target.closest("button[data-action]"))?.click();
}

// Instant navigation can bring in a page from a newer deployment. It must not run on this one's Python.
new MutationObserver(() => {
  if (pageConfig() !== loadedConfig) location.reload();
  else if (needsDeferred()) loadDeferred().catch(() => location.reload()); // a browser remembers a failed import
}).observe(document.head, { childList: true });

/** Loads the code for encrypted editions if this device has one, or the address has a key, which must not stay there. */
function followEditionLink() {
  const { hash } = location;
  const isLink = /^#(gm|handout)=/.test(hash);
  if (isLink) history.replaceState(history.state, "", location.pathname + location.search);
  if (isLink || site.isGmEdition || getDeviceValue("editions")) {
    import("./editions/main.js").then((editions) => isLink && editions.openLink(hash));
  }
}

addEventListener("hashchange", followEditionLink);
onChange("editions", followEditionLink); // a handout from a live table may be this device's first
followEditionLink();
initDiscord();
initGroupPlay();
