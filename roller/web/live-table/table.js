/** A live table. Only a device that starts one, or opens a link to one, ever loads this folder. */
import { make, makeButton } from "../page/dom.js";
import { confirmBriefly, dismiss, notify } from "../page/notices.js";
import { site } from "../runtime/site.js";
import { onDevice } from "../storage/device.js";
import { onChange } from "../storage/store.js";
import { seats, sourceOf } from "../storage/table.js";
import { showCalls } from "./calls.js";
import { invitationIn, leave, sit, start } from "./membership.js";
import { openDialog, SHOWN_FROM, showMark, TablePanel } from "./panel.js";
import { takeOver } from "./session.js";

export { makeCall } from "./calls.js";

const NEWER =
  "Someone at the table has a newer rulebook, and you cannot see what they do. Reload, and get the new rules.";
const ENDED = "The GM has ended this table, or made a new link. To play on, ask for the link.";
const OBSTACLE = !site.relays.length
  ? "This rulebook has live tables turned off."
  : !(crypto.subtle && navigator.locks) &&
    "A live table needs an address that starts with https://, and a recent browser.";

/** The public key of the table that this tab is following. */
let following = "";
let hasWarned = false;
/** @type {{fragment: string, dialog: HTMLDialogElement} | undefined} */
let offered;

/**
 * @param {string} game
 * @param {string} page
 */
export function startTable(game, page) {
  if (OBSTACLE) return void notify("table", OBSTACLE);
  dismiss("table");
  if (!onDevice("table") || confirm("You are at another table. Leave it, and start this one?")) start(game, page);
}

/** @param {string} fragment Until the player says yes, no other host is contacted. */
export function offerSeat(fragment) {
  if (offered?.dialog.open && offered.fragment === fragment) return; // Material may put it back a moment later
  offered?.dialog.close();
  const [invitation, table] = [invitationIn(fragment), onDevice("table")];
  if (OBSTACLE) return void notify("table", OBSTACLE);
  if (!invitation) return void notify("table", "This table's link is damaged or cut short. Ask your GM for it again.");
  if (table?.secret === invitation.secret) return confirmBriefly("You are at this table already.");
  const hosts = new Intl.ListFormat("en-GB").format(invitation.relays.map((relay) => new URL(relay).host));
  const accept = makeButton("Join the table", () => {
    dismiss("table");
    sit(invitation);
    dialog.close();
  });
  accept.className = "r-primary";
  const dialog = openDialog(
    "Join this table?",
    make(
      "p",
      {},
      "Everyone with this link gets your open sheet and your rolls. Your notes and private rolls stay here.",
    ),
    make(
      "p",
      {},
      `Sealed copies pass through relays run by others, which see addresses and times but no content: ${hosts}.`,
    ),
    table
      ? make("p", {}, `You would ${table.me === table.gm ? "end the table that you run" : "leave your present table"}.`)
      : "",
    make(
      "div",
      { className: "r-options" },
      accept,
      makeButton("No thanks", () => dialog.close()),
    ),
  );
  offered = { fragment, dialog };
}

function follow() {
  const table = onDevice("table");
  if (table && OBSTACLE) return leave({ quietly: true });
  if (table && onDevice(`table-seat:${sourceOf(table.gm)}`)?.left) {
    notify("table", ENDED);
    return leave({ quietly: true });
  }
  if (following !== (table?.me ?? "")) takeOver();
  following = table?.me ?? "";
  const isOutdated = seats().some(([, { newer }]) => newer);
  if (isOutdated && !hasWarned)
    notify(
      "table",
      NEWER,
      makeButton("Reload", () => location.reload()),
    );
  hasWarned = isOutdated;
  showMark();
  showCalls();
}

document.body.append(make("link", { rel: "stylesheet", href: new URL("table.css", import.meta.url).href }));
// On a first visit these scripts come before the offline copy does, and it keeps only what it has seen asked for.
navigator.serviceWorker?.addEventListener("controllerchange", () => fetch(import.meta.url).catch(() => undefined));
customElements.define("roller-table", TablePanel);
for (const kind of [...SHOWN_FROM, "table-answered"]) onChange(kind, follow);
document.addEventListener("visibilitychange", () => document.hidden || OBSTACLE || takeOver());
follow();
