/** The live table's interface: a status button in the header, the panel that it opens, and a line on the play page. */

import { createButton, createElement, MountedElement } from "../page/dom.js";
import { openDialog } from "../page/notices.js";
import { copyToClipboard } from "../page/sharing.js";
import { getDeviceValue } from "../storage/device.js";
import { deviceId, isGmOf } from "../storage/live-table.js";
import { onChange } from "../storage/store.js";
import { linkTargetsOnPage, sendPrompt } from "./gm-prompts.js";
import { createTable, invitationLink, leaveTable } from "./membership.js";
import { MAX_SEATS, removePlayer, takenSeats } from "./seats.js";
import { RULES_VERSION } from "./send.js";

export const PANEL_DATA_KINDS = ["table", "table-link", "table-seat", "table-gm"];

/** @type {Record<ConnectionState, [string, string]>} Each state's label on the status button, and its explanation. */
const STATES = {
  live: ["Live", ""],
  "catching up": ["Catching up", "Waiting for a relay or for the GM. Play on: nothing is lost."],
  offline: ["Offline", "No relay can be reached. Play on: what you do is sent when one can."],
  "too large": ["Too large", "Your sheet or scene is too large to share. Remove some rows, or shorten long texts."],
  full: ["Table full", `This table's ${MAX_SEATS} seats are taken. You will join once the GM removes someone.`],
};

const statusButton = createElement("button", { type: "button", className: "r-table-mark", onclick: openPanel });
const connectionState = () => getDeviceValue("table-link")?.state ?? "catching up";

export function renderStatusButton() {
  if (!getDeviceValue("table")) return statusButton.remove();
  const state = connectionState();
  if (statusButton.isConnected && statusButton.dataset.link === state) return;
  statusButton.textContent = STATES[state][0];
  statusButton.dataset.link = state;
  statusButton.ariaLabel = `The table: ${STATES[state][0]}`;
  if (!statusButton.isConnected) document.querySelector(".md-header__title")?.after(statusButton);
}

/**
 * Asks before doing something that cannot be taken back.
 * @param {string} question
 * @param {string} consequence
 * @param {string} answer The label of the button that goes ahead.
 * @param {() => void} proceed
 */
export function askFirst(question, consequence, answer, proceed) {
  const yes = createButton(answer, () => {
    dialog.close();
    proceed();
  });
  const options = createElement(
    "div",
    { className: "r-options" },
    yes,
    createButton("Cancel", () => dialog.close()),
  );
  const dialog = openDialog(question, createElement("p", {}, consequence), options);
}

function openPanel() {
  const table = getDeviceValue("table");
  const places = linkTargetsOnPage();
  const menu = createElement("select", { ariaLabel: "What to show" }, ...places.map(({ text }) => new Option(text)));
  const show = createButton("Show it to the table", () => sendPrompt(places[menu.selectedIndex]));
  const showing = places.length
    ? [createElement("div", { className: "r-field" }, menu), createElement("div", { className: "r-options" }, show)]
    : [createElement("p", { className: "r-note" }, "This page is secret, so it cannot be shown to the table.")];
  const close = createElement(
    "div",
    { className: "r-options" },
    createButton("Close", () => {}),
  );
  const dialog = openDialog(
    "The table",
    createElement(/** @type {"div"} */ ("roller-table"), {}),
    ...(table && isGmOf(table) ? showing : []),
    close,
  );
  dialog.onclick = ({ target }) => {
    if (target instanceof HTMLButtonElement) dialog.close();
  };
}

/**
 * <roller-table>: on the GM's screen and in the status button's dialog. With `brief`, it is the play page's one line.
 * Its buttons come first and its words after, so that no button moves when the words change.
 */
export class TablePanel extends MountedElement {
  /** @type {Node[]} What the page was built with, for when there is no table. */
  #initialContent = [];
  #shown = "";
  /** Which buttons are on show. They stay while that is the same, since one may be under a finger or have the focus. */
  #buttonsFor = "";

  connectedCallback() {
    if (!this.#shown) this.#initialContent = [...this.childNodes];
    for (const kind of PANEL_DATA_KINDS) onChange(kind, () => this.#render(), this.signal);
    this.#render();
  }

  #render() {
    const [table, game] = [getDeviceValue("table"), this.getAttribute("game")];
    const isBrief = this.hasAttribute("brief");
    const isHere = table && (!game || game === table.game);
    const canMoveHere = table && !isHere && !isBrief && isGmOf(table);
    const lines = [];
    if (isHere) lines.push(...turnLines(table));
    if (isHere && !isBrief) lines.push(...statusLines(table));
    if (canMoveHere) lines.push("Your live table is playing another game. Its players and its link can come along.");
    const players = isHere && !isBrief && isGmOf(table) ? takenSeats() : [];
    const buttonsFor = table && (isHere || canMoveHere) ? `${table.me} ${table.game}` : "";
    const shown = JSON.stringify([buttonsFor, lines, players.map(([source]) => source)]);
    if (shown === this.#shown) return;
    const hasSameButtons = buttonsFor === this.#buttonsFor;
    [this.#shown, this.#buttonsFor] = [shown, buttonsFor];
    const paragraphs = lines.map((line) => createElement("p", { dir: "auto" }, line));
    const words = createElement("div", {}, ...paragraphs, players.length ? removeButtons(players) : "");
    if (!table || !buttonsFor) this.replaceChildren(...this.#initialContent);
    else if (isBrief) this.replaceChildren(words);
    else if (hasSameButtons) this.lastChild?.replaceWith(words);
    else this.replaceChildren(isHere ? buttons(table) : moveButton(), words);
  }
}

/**
 * Returns the line that says whose turn it is and the difficulty, if there is one.
 * @param {LiveTable} table
 */
function turnLines({ me }) {
  const { turn, difficulty } = getDeviceValue("table-gm") ?? {};
  const whose = turn && `Round ${turn.round}: ${turn.key === deviceId(me) ? "your turn" : `${turn.name}'s turn`}`;
  const line = [whose, difficulty?.words].filter(Boolean).join(" · ");
  return line ? [line] : [];
}

/**
 * Returns the lines about the connection and who is at the table.
 * @param {LiveTable} table
 */
function statusLines(table) {
  const present = takenSeats();
  const names = present.map(([source, { name }]) =>
    source === deviceId(table.gm) ? "the GM" : name || "someone with no character yet",
  );
  const nobody = isGmOf(table) ? "Nobody has joined yet. Send your players the link." : "";
  return [
    STATES[connectionState()][1],
    getDeviceValue("table-link")?.reason ?? "",
    isGmOf(table) && getDeviceValue("table-gm")?.refused
      ? "The table is full, and someone is waiting. Remove a player."
      : "",
    names.length ? `At the table with you: ${new Intl.ListFormat("en-GB").format(names)}.` : nobody,
    present.some(([, { edition, newer }]) => newer || edition !== RULES_VERSION)
      ? "Not everyone has the same version of the rulebook. Everyone should reload, and get the new rules if asked."
      : "",
  ].filter(Boolean);
}

/**
 * Builds the panel's buttons.
 * @param {LiveTable} table
 */
function buttons(table) {
  const invite = createButton("Copy the table's link", () => copyToClipboard(invitationLink(table), "Table link"));
  const renew = createButton("New link", () =>
    askFirst(
      "Make a new link?",
      `Everyone has to join again, with the new link.${offlineWarning()}`,
      "Make a new link",
      () => {
        createTable(table.game, table.page);
        copyToClipboard(invitationLink(getDeviceValue("table") ?? table), "The old link no longer works. New link");
      },
    ),
  );
  const own = isGmOf(table) ? [invite, renew] : [];
  return createElement(
    "div",
    { className: "r-options" },
    ...own,
    createButton("Leave", () => leave(table)),
  );
}

/**
 * Leaves the table. The GM is asked first, and so is a player who has no signal.
 * @param {LiveTable} table
 */
function leave(table) {
  if (isGmOf(table))
    askFirst("End the table?", `It ends for everyone.${offlineWarning()}`, "End the table", leaveTable);
  else if (offlineWarning()) askFirst("Leave now?", offlineWarning().trim(), "Leave anyway", leaveTable);
  else leaveTable();
}

/** Returns a warning to add to a question, if what this device does now may not reach the table at once. */
function offlineWarning() {
  if (navigator.onLine && !["offline", "catching up"].includes(connectionState())) return "";
  return " The table cannot be reached just now. It will hear of this, and of your last rolls, once you have a signal.";
}

/** Builds the button that brings the table to this screen's game. The screen handles the tap. */
function moveButton() {
  const button = createElement("button", { type: "button", className: "r-button" }, "Bring the table here");
  button.dataset.action = "move-table";
  return createElement("div", { className: "r-options" }, button);
}

/**
 * Builds a fold with a button to remove each player.
 * @param {[string, Seat][]} players
 */
function removeButtons(players) {
  const choices = players.map(([source, { name }]) => {
    const who = name || "someone with no character";
    const consequence = "Their card and their turn go. They can join again with the link, unless you make a new one.";
    return createButton(who, () => askFirst(`Remove ${who}?`, consequence, "Remove", () => removePlayer(source)));
  });
  const summary = createElement("summary", {}, "Remove a player");
  return createElement(
    "details",
    { className: "r-fold" },
    summary,
    createElement("div", { className: "r-options" }, ...choices),
  );
}
