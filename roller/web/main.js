/** Starts the page. A custom element mounts itself on every page, however that page arrived. */
import { followChannel } from "./discord/joining.js";
import { Deck, SiteLink } from "./elements/table.js";
import { Inline, Widget } from "./elements/widget.js";
import { keepCompany } from "./page/company.js";
import { status, watch } from "./runtime/python.js";
import { loadedConfig, pageConfig } from "./runtime/site.js";

/** Each module costs a request, which slows Python's start. So those that calculators do not need may wait for it. */
const loadTheRest = () => import("./rest.js");
const needsTheRest = () =>
  document.querySelector(":not(:defined, roller-widget, roller-inline, roller-link, roller-deck, roller-offline)");

if (needsTheRest()) await loadTheRest();
customElements.define("roller-deck", Deck);
customElements.define("roller-widget", Widget);
customElements.define("roller-inline", Inline);
customElements.define("roller-link", SiteLink);
watch(() => status.state === "loading" || loadTheRest().catch(() => undefined)); // the next page tries again

addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.matches('[data-action="print"]')) print();
});

const early = window.rollerEarlyClicks ?? [];
delete window.rollerEarlyClicks;
for (const target of early) {
  if (target instanceof Element) /** @type {HTMLElement | null} */ (target.closest("button[data-action]"))?.click();
}

// Instant navigation can bring in a page from a newer deployment. It must not run on this one's Python.
new MutationObserver(() => {
  if (pageConfig() !== loadedConfig) location.reload();
  else if (needsTheRest()) loadTheRest().catch(() => location.reload()); // a browser remembers a failed import
}).observe(document.head, { childList: true });

followChannel();
keepCompany();
