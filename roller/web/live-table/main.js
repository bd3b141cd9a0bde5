/** The live table's entry point. Only a device that starts a table, or opens a link to one, loads this folder. */
import { createButton, createElement } from "../page/dom.js";
import { dismiss, notify, showToast } from "../page/notices.js";
import { site } from "../runtime/site.js";
import { getDeviceValue } from "../storage/device.js";
import { onChange } from "../storage/store.js";
import { deviceId, seats } from "../storage/table.js";
import { showPrompts } from "./gm-prompts.js";
import { createTable, joinTable, leaveTable, parseInvitation } from "./membership.js";
import { openDialog, PANEL_DATA_KINDS, renderStatusButton, TablePanel } from "./panel.js";
import { restartSession } from "./session.js";

export { sendPrompt } from "./gm-prompts.js";

const NEWER =
  "Someone at the table has a newer rulebook, and you cannot see what they do. Reload, and get the new rules.";
const ENDED = "The GM has ended this table, or made a new link. To play on, ask for the link.";
const UNAVAILABLE_REASON = whyUnavailable();

/** The public key of the table that this tab is following. */
let sessionKey = "";
let hasWarned = false;
/** @type {{fragment: string, dialog: HTMLDialogElement} | undefined} */
let offered;

/** Returns why this site or browser cannot have a live table, or "" if it can. */
function whyUnavailable() {
  if (!site.relays.length) return "This rulebook has live tables turned off.";
  if (crypto.subtle && navigator.locks) return "";
  return "A live table needs an address that starts with https://, and a recent browser.";
}

/**
 * Starts a table with this device as its GM.
 * @param {string} game
 * @param {string} page
 */
export function startTable(game, page) {
  if (UNAVAILABLE_REASON) {
    notify("table", UNAVAILABLE_REASON);
    return;
  }
  dismiss("table");
  if (!getDeviceValue("table") || confirm("You are at another table. Leave it, and start this one?"))
    createTable(game, page);
}

/**
 * Asks the player whether to join a table. Until they agree, no other host is contacted.
 * @param {string} fragment
 */
export function showInvitation(fragment) {
  if (offered?.dialog.open && offered.fragment === fragment) return; // Material may put it back a moment later
  offered?.dialog.close();
  const [invitation, table] = [parseInvitation(fragment), getDeviceValue("table")];
  if (UNAVAILABLE_REASON) {
    notify("table", UNAVAILABLE_REASON);
    return;
  }
  if (!invitation) {
    notify("table", "This table's link is damaged or cut short. Ask your GM for it again.");
    return;
  }
  if (table?.secret === invitation.secret) return showToast("You are at this table already.");
  const hosts = new Intl.ListFormat("en-GB").format(invitation.relays.map((relay) => new URL(relay).host));
  const accept = createButton("Join the table", () => {
    dismiss("table");
    joinTable(invitation);
    dialog.close();
  });
  accept.className = "r-primary";
  const dialog = openDialog(
    "Join this table?",
    createElement(
      "p",
      {},
      "Everyone with this link gets your open sheet and your rolls. Your notes and private rolls stay here.",
    ),
    createElement(
      "p",
      {},
      `Encrypted copies pass through relays run by others, which see addresses and times but no content: ${hosts}.`,
    ),
    table
      ? createElement(
          "p",
          {},
          `You would ${table.me === table.gm ? "end the table that you run" : "leave your current table"}.`,
        )
      : "",
    createElement(
      "div",
      { className: "r-options" },
      accept,
      createButton("No thanks", () => dialog.close()),
    ),
  );
  offered = { fragment, dialog };
}

/** Starts or ends the session, and updates the interface, after the table's data changes. */
function update() {
  const table = getDeviceValue("table");
  if (table && UNAVAILABLE_REASON) return leaveTable({ quietly: true });
  if (table && getDeviceValue(`table-seat:${deviceId(table.gm)}`)?.left) {
    notify("table", ENDED);
    return leaveTable({ quietly: true });
  }
  if (sessionKey !== (table?.me ?? "")) restartSession();
  sessionKey = table?.me ?? "";
  const isOutdated = seats().some(([, { newer }]) => newer);
  if (isOutdated && !hasWarned)
    notify(
      "table",
      NEWER,
      createButton("Reload", () => location.reload()),
    );
  hasWarned = isOutdated;
  renderStatusButton();
  showPrompts();
}

document.body.append(createElement("link", { rel: "stylesheet", href: new URL("table.css", import.meta.url).href }));
// On a first visit these scripts come before the offline copy does, and it keeps only what it has seen asked for.
navigator.serviceWorker?.addEventListener("controllerchange", () => fetch(import.meta.url).catch(() => undefined));
customElements.define("roller-table", TablePanel);
for (const kind of [...PANEL_DATA_KINDS, "table-answered"]) onChange(kind, update);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !UNAVAILABLE_REASON) restartSession();
});
update();
