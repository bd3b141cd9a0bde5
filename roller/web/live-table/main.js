/** The live table's entry point. Only a device that starts a table, or opens a link to one, loads this folder. */

import { createButton, createElement } from "../page/dom.js";
import { dismiss, notify, openDialog, showToast } from "../page/notices.js";
import { MAX_NAME_LENGTH } from "../protocol/constants.js";
import { site } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { deviceId, isGmOf, seats } from "../storage/live-table.js";
import { waitingProposals } from "../storage/proposals.js";
import { openCharacter } from "../storage/records.js";
import { onChange, read } from "../storage/store.js";
import { showPrompts } from "./gm-prompts.js";
import { collectHandouts } from "./handouts.js";
import { sendQueuedLeaveSnapshots } from "./leave-snapshots.js";
import { createTable, joinTable, leaveTable, parseInvitation } from "./membership.js";
import { askFirst, PANEL_DATA_KINDS, renderStatusButton, TablePanel } from "./panel.js";
import { restartSession } from "./session.js";

export { sendPrompt } from "./gm-prompts.js";
export { giveHandout } from "./handouts.js";
export { moveTable } from "./membership.js";

const NEWER =
  "Someone at the table has a newer rulebook, and you cannot see what they do. Reload, and get the new rules.";
const ENDED = "The GM has ended this table, or made a new link. To play on, ask for the link.";
const REMOVED = "The GM has removed you from the table. To come back, open its link again.";
const UNAVAILABLE_REASON = whyUnavailable();

/** The table that this tab is following: this device's public key there, and its game. */
let following = { me: "", game: "" };
let hasWarned = false;
/** @type {string | undefined} */
let announcedProposal;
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
  const start = () => createTable(game, page);
  if (getDeviceValue("table"))
    askFirst("Start a new table?", "You would leave the one that you are at.", "Start it", start);
  else start();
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
  const { game } = invitation;
  const open = openCharacter(game);
  const nameBox = createElement("input", {
    type: "text",
    id: "table-name",
    maxLength: MAX_NAME_LENGTH,
    dir: "auto",
    autocomplete: "off",
  });
  nameBox.value = String(open?.fields.name ?? "");
  nameBox.onkeydown = ({ key }) => key !== "Enter" || accept.click();
  const accept = createButton("Join the table", () => {
    dismiss("table");
    joinTable(invitation);
    const name = nameBox.value.trim();
    if (name) setDeviceValue("table-name", { name, game, givenIn: [] });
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
          `You would ${isGmOf(table) ? "end the table that you run" : "leave your current table"}.`,
        )
      : "",
    createElement(
      "div",
      { className: "r-field" },
      createElement("label", { htmlFor: nameBox.id }, "Your character's name"),
      nameBox,
    ),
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
  if (table && getDeviceValue("table-gm")?.removed?.includes(deviceId(table.me))) {
    notify("table", REMOVED);
    return leaveTable({ quietly: true });
  }
  const { me = "", game = "" } = table ?? {};
  if (me !== following.me || game !== following.game) restartSession();
  if (table && !isGmOf(table) && me === following.me && game !== following.game)
    notify("table", "The table has moved to another game.", sheetLink(table, "table"));
  following = { me, game };
  showWaitingProposal(table);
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
  collectHandouts();
}

/**
 * Builds a link to the table's play page, for a notice that goes once it is followed.
 * @param {LiveTable} table
 * @param {string} topic
 */
function sheetLink({ page }, topic) {
  const onclick = () => setTimeout(() => dismiss(topic));
  return createElement("a", { href: page, className: "r-button", onclick }, "Open your sheet");
}

/**
 * Tells a player who is on another page that a change waits on their sheet.
 * @param {LiveTable | null} table
 */
function showWaitingProposal(table) {
  const waiting = waitingProposals({ getDeviceValue, read }).findLast(({ game }) => game === table?.game);
  if (!table || !waiting || isGmOf(table) || document.querySelector("roller-sheet")) dismiss("call-proposal");
  else if (waiting.id !== announcedProposal)
    notify("call-proposal", `${waiting.what} waits for your answer.`, sheetLink(table, "call-proposal"));
  announcedProposal = waiting?.id;
}

document.body.append(createElement("link", { rel: "stylesheet", href: new URL("table.css", import.meta.url).href }));
// On a first visit these scripts load before the service worker is in control. Fetching one again makes it save the folder.
navigator.serviceWorker?.addEventListener("controllerchange", () => fetch(import.meta.url).catch(() => undefined));
customElements.define("roller-table", TablePanel);
for (const kind of [...PANEL_DATA_KINDS, "table-answered"]) onChange(kind, update);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !UNAVAILABLE_REASON) restartSession();
});
addEventListener("online", sendQueuedLeaveSnapshots);
if (!UNAVAILABLE_REASON) sendQueuedLeaveSnapshots();
update();
