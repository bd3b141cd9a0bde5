/** Defines the elements. A custom element mounts itself on every page, however that page arrived. */
import { followChannel } from "./discord/joining.js";
import { Backup } from "./elements/backup.js";
import { Dice } from "./elements/dice.js";
import { Discord } from "./elements/discord.js";
import { Log } from "./elements/log.js";
import { Screen } from "./elements/screen.js";
import { Sheet } from "./elements/sheet.js";
import { SiteLink } from "./elements/table.js";
import { Inline, Widget } from "./elements/widget.js";
import { Workbench } from "./elements/workbench.js";
import { keepOffline, OfflineStatus } from "./runtime/offline.js";
import { loadedConfig, pageConfig } from "./runtime/site.js";
import { guardSavedData } from "./storage/safekeeping.js";

const elements = {
  widget: Widget,
  inline: Inline,
  link: SiteLink,
  dice: Dice,
  sheet: Sheet,
  screen: Screen,
  log: Log,
  backup: Backup,
  discord: Discord,
  workbench: Workbench,
  offline: OfflineStatus,
};
for (const [name, element] of Object.entries(elements)) customElements.define(`roller-${name}`, element);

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
}).observe(document.head, { childList: true });

guardSavedData();
followChannel();
keepOffline();
