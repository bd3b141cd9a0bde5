/** Defines the elements that a page of calculators can start without. main.js decides when to load it. */

import { Dice } from "./elements/calculators/dice.js";
import { Workbench } from "./elements/calculators/workbench.js";
import { List } from "./elements/lists/list.js";
import { Backup } from "./elements/panels/backup.js";
import { Discord } from "./elements/panels/discord.js";
import { Log } from "./elements/panels/log.js";
import { Screen } from "./elements/play/screen.js";
import { Sheet } from "./elements/play/sheet.js";
import { initDataWarnings } from "./page/data-warnings.js";
import { initOffline, OfflineStatus } from "./runtime/offline.js";

const elements = {
  dice: Dice,
  sheet: Sheet,
  screen: Screen,
  list: List,
  log: Log,
  backup: Backup,
  discord: Discord,
  workbench: Workbench,
  offline: OfflineStatus,
};
for (const [name, element] of Object.entries(elements)) customElements.define(`roller-${name}`, element);

initDataWarnings();
initOffline();
