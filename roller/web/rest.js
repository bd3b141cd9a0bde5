/** All that a page of calculators can start without. main.js says when it loads. */
import { Backup } from "./elements/backup.js";
import { Dice } from "./elements/dice.js";
import { Discord } from "./elements/discord.js";
import { Log } from "./elements/log.js";
import { Screen } from "./elements/screen.js";
import { Sheet } from "./elements/sheet.js";
import { Workbench } from "./elements/workbench.js";
import { guardSavedData } from "./page/safekeeping.js";
import { keepOffline, OfflineStatus } from "./runtime/offline.js";

const elements = {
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

guardSavedData();
keepOffline();
