/** What a table shows: a mark in the header, a panel behind it and on the GM's screen, and a line on the play page. */
import { MountedElement, make, makeButton } from "../page/dom.js";
import { copy } from "../page/sharing.js";
import { onDevice } from "../storage/device.js";
import { onChange } from "../storage/store.js";
import { seats, sourceOf } from "../storage/table.js";
import { makeCall, placesHere } from "./calls.js";
import { leave, linkTo, start } from "./membership.js";
import { EDITION } from "./telling.js";

export const SHOWN_FROM = ["table", "table-link", "table-seat", "table-gm"];

/** @type {Record<LinkState, [string, string]>} A word for the mark, and what it means. */
const STATES = {
  live: ["Live", ""],
  "catching up": ["Catching up", "Waiting for a relay or for the GM. Play on: nothing is lost."],
  offline: ["Offline", "No relay can be reached. Play on: what you do is sent when one can."],
  "too large": ["Too large", "Your sheet or scene is too large to share. Remove some rows, or shorten long texts."],
};

const mark = make("button", { type: "button", className: "r-table-mark", onclick: openPanel });
const stateNow = () => onDevice("table-link")?.state ?? "catching up";

export function showMark() {
  if (!onDevice("table")) return mark.remove();
  const state = stateNow();
  if (mark.isConnected && mark.dataset.link === state) return;
  mark.textContent = STATES[state][0];
  mark.dataset.link = state;
  mark.ariaLabel = `The table: ${STATES[state][0]}`;
  if (!mark.isConnected) document.querySelector(".md-header__title")?.after(mark);
}

/**
 * @param {string} label
 * @param {...(Node | string)} content
 */
export function openDialog(label, ...content) {
  const title = make("p", { className: "r-title" }, label);
  const dialog = make("dialog", { className: "r-invitation md-typeset", ariaLabel: label }, title, ...content);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function openPanel() {
  const table = onDevice("table");
  const places = placesHere();
  const menu = make("select", { ariaLabel: "What to show" }, ...places.map(({ text }) => new Option(text)));
  const show = makeButton("Show it to the table", () => makeCall(places[menu.selectedIndex]));
  const showing = [make("div", { className: "r-field" }, menu), make("div", { className: "r-options" }, show)];
  const close = make(
    "div",
    { className: "r-options" },
    makeButton("Close", () => {}),
  );
  const dialog = openDialog(
    "The table",
    make(/** @type {"div"} */ ("roller-table"), {}),
    ...(table?.me === table?.gm ? showing : []),
    close,
  );
  dialog.onclick = ({ target }) => void (target instanceof HTMLButtonElement && dialog.close());
}

/** <roller-table>: on the GM's screen and behind the mark. With `brief`, it is the play page's one line. */
export class TablePanel extends MountedElement {
  /** @type {Node[]} What the page was built with, for when there is no table. */
  #built = [];
  #shown = "";

  connectedCallback() {
    if (!this.#shown) this.#built = [...this.childNodes];
    for (const kind of SHOWN_FROM) onChange(kind, () => this.#draw(), this.signal);
    this.#draw();
  }

  #draw() {
    const [table, game] = [onDevice("table"), this.getAttribute("game")];
    const isHere = table && (!game || game === table.game);
    const lines = !isHere ? [] : this.hasAttribute("brief") ? standing(table) : [...standing(table), ...news(table)];
    const shown = JSON.stringify([isHere && table.me, lines]);
    if (shown === this.#shown) return;
    const isSameTable = this.#shown.startsWith(`["${table?.me}"`) && isHere;
    this.#shown = shown;
    const words = make("div", {}, ...lines.map((line) => make("p", { dir: "auto" }, line)));
    if (!isHere) this.replaceChildren(...this.#built);
    else if (isSameTable)
      this.firstChild?.replaceWith(words); // the buttons stay, under a finger or the focus
    else this.replaceChildren(words, this.hasAttribute("brief") ? "" : buttons(table));
  }
}

/** @param {LiveTable} table Whose turn it is, and the difficulty. */
function standing({ me }) {
  const { turn, difficulty } = onDevice("table-gm") ?? {};
  const whose = turn && `Round ${turn.round}: ${turn.key === sourceOf(me) ? "your turn" : `${turn.name}'s turn`}`;
  return [[whose, difficulty?.words].filter(Boolean).join(" · ")].filter(Boolean);
}

/** @param {LiveTable} table */
function news({ gm, me }) {
  const present = seats().filter(([, { left }]) => !left);
  const names = present.map(([source, { name }]) =>
    source === sourceOf(gm) ? "the GM" : name || "someone with no character yet",
  );
  const nobody = me === gm ? "Nobody has joined yet. Send your players the link." : "";
  return [
    STATES[stateNow()][1],
    names.length ? `At the table with you: ${new Intl.ListFormat("en-GB").format(names)}.` : nobody,
    present.some(([, { edition, newer }]) => newer || edition !== EDITION)
      ? "Not everyone has the same version of the rulebook. Everyone should reload, and get the new rules if asked."
      : "",
  ].filter(Boolean);
}

/** @param {LiveTable} table */
function buttons(table) {
  const invite = makeButton("Copy the table's link", () => copy(linkTo(table), "The table's link"));
  const renew = makeButton("New link", () => {
    start(table.game, table.page);
    copy(linkTo(onDevice("table") ?? table), "The old link is shut out. New link");
  });
  const own = table.me === table.gm ? [invite, renew] : [];
  return make(
    "div",
    { className: "r-options" },
    ...own,
    makeButton("Leave", () => leave()),
  );
}
