/** The live table's interface: a status button in the header, the panel that it opens, and a line on the play page. */
import { createButton, createElement, MountedElement } from "../page/dom.js";
import { copyToClipboard } from "../page/sharing.js";
import { getDeviceValue } from "../storage/device.js";
import { onChange } from "../storage/store.js";
import { deviceId, seats } from "../storage/table.js";
import { linkTargetsOnPage, sendPrompt } from "./gm-prompts.js";
import { createTable, invitationLink, leaveTable } from "./membership.js";
import { EDITION } from "./send.js";

export const PANEL_DATA_KINDS = ["table", "table-link", "table-seat", "table-gm"];

/** @type {Record<ConnectionState, [string, string]>} Each state's label on the status button, and its explanation. */
const STATES = {
  live: ["Live", ""],
  "catching up": ["Catching up", "Waiting for a relay or for the GM. Play on: nothing is lost."],
  offline: ["Offline", "No relay can be reached. Play on: what you do is sent when one can."],
  "too large": ["Too large", "Your sheet or scene is too large to share. Remove some rows, or shorten long texts."],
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
 * Opens a modal dialog that removes itself when closed.
 * @param {string} label
 * @param {...(Node | string)} content
 */
export function openDialog(label, ...content) {
  const title = createElement("p", { className: "r-title" }, label);
  const dialog = createElement("dialog", { className: "r-invitation md-typeset", ariaLabel: label }, title, ...content);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function openPanel() {
  const table = getDeviceValue("table");
  const places = linkTargetsOnPage();
  const menu = createElement("select", { ariaLabel: "What to show" }, ...places.map(({ text }) => new Option(text)));
  const show = createButton("Show it to the table", () => sendPrompt(places[menu.selectedIndex]));
  const showing = [
    createElement("div", { className: "r-field" }, menu),
    createElement("div", { className: "r-options" }, show),
  ];
  const close = createElement(
    "div",
    { className: "r-options" },
    createButton("Close", () => {}),
  );
  const dialog = openDialog(
    "The table",
    createElement(/** @type {"div"} */ ("roller-table"), {}),
    ...(table?.me === table?.gm ? showing : []),
    close,
  );
  dialog.onclick = ({ target }) => {
    if (target instanceof HTMLButtonElement) dialog.close();
  };
}

/** <roller-table>: on the GM's screen and in the status button's dialog. With `brief`, it is the play page's one line. */
export class TablePanel extends MountedElement {
  /** @type {Node[]} What the page was built with, for when there is no table. */
  #initialContent = [];
  #shown = "";

  connectedCallback() {
    if (!this.#shown) this.#initialContent = [...this.childNodes];
    for (const kind of PANEL_DATA_KINDS) onChange(kind, () => this.#render(), this.signal);
    this.#render();
  }

  #render() {
    const [table, game] = [getDeviceValue("table"), this.getAttribute("game")];
    const isHere = table && (!game || game === table.game);
    const lines = [];
    if (isHere) lines.push(...turnLines(table));
    if (isHere && !this.hasAttribute("brief")) lines.push(...statusLines(table));
    const shown = JSON.stringify([isHere && table.me, lines]);
    if (shown === this.#shown) return;
    const isSameTable = this.#shown.startsWith(`["${table?.me}"`) && isHere;
    this.#shown = shown;
    const words = createElement("div", {}, ...lines.map((line) => createElement("p", { dir: "auto" }, line)));
    if (!isHere) this.replaceChildren(...this.#initialContent);
    else if (isSameTable)
      this.firstChild?.replaceWith(words); // the buttons stay, under a finger or the focus
    else this.replaceChildren(words, this.hasAttribute("brief") ? "" : buttons(table));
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
function statusLines({ gm, me }) {
  const present = seats().filter(([, { left }]) => !left);
  const names = present.map(([source, { name }]) =>
    source === deviceId(gm) ? "the GM" : name || "someone with no character yet",
  );
  const nobody = me === gm ? "Nobody has joined yet. Send your players the link." : "";
  return [
    STATES[connectionState()][1],
    names.length ? `At the table with you: ${new Intl.ListFormat("en-GB").format(names)}.` : nobody,
    present.some(([, { edition, newer }]) => newer || edition !== EDITION)
      ? "Not everyone has the same version of the rulebook. Everyone should reload, and get the new rules if asked."
      : "",
  ].filter(Boolean);
}

/**
 * Builds the panel's buttons.
 * @param {LiveTable} table
 */
function buttons(table) {
  const invite = createButton("Copy the table's link", () =>
    copyToClipboard(invitationLink(table), "The table's link"),
  );
  const renew = createButton("New link", () => {
    createTable(table.game, table.page);
    copyToClipboard(invitationLink(getDeviceValue("table") ?? table), "The old link no longer works. New link");
  });
  const own = table.me === table.gm ? [invite, renew] : [];
  return createElement(
    "div",
    { className: "r-options" },
    ...own,
    createButton("Leave", () => leaveTable()),
  );
}
