/** <roller-log>: shows the roll log. It needs no Python, and inserts stored values only as text. */
import { copyEntry, isRoll, remarks } from "../../discord/message.js";
import { sendAgain, unsent } from "../../discord/outbox.js";
import { createButton, createElement, queryAll, queryOne, withScrollAnchor } from "../../page/dom.js";
import { resendRoll } from "../../page/group-play.js";
import { dismiss, notify, pluralize } from "../../page/notices.js";
import { markSecret } from "../../page/secrets.js";
import { site } from "../../runtime/site.js";
import { runChange, undo } from "../../storage/commands.js";
import { deviceEntries, getDeviceValue, setDeviceValue } from "../../storage/device.js";
import { logEntries, newestFirst, receivedEntries, removeFromLog, restoresCharacter } from "../../storage/records.js";
import { onChange, read, write } from "../../storage/store.js";
import { PythonElement } from "../common/python-element.js";
import { Result, sendRoll } from "../common/result.js";
import { sessionLuck } from "./luck.js";

const PAGE_SIZE = 10;
const DROPPED = " · This did not change the scene: its row had gone, or the scene was full.";
const POST_STATE_LABELS = {
  sending: "Sending…",
  private: "Private",
  waiting: "Not sent",
  refused: "Not sent",
  tried: "Not sent, or not confirmed",
  sent: "",
};

export class Log extends PythonElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  #visibleCount = PAGE_SIZE;
  /** Counts renders of the post states, so that a slow one cannot overwrite a later one. */
  #postRenderCount = 0;

  mount() {
    this.#result = new Result(this, {
      send: (request) => (request.op === "change" ? runChange(request) : sendRoll(request)),
    });
    for (const kind of ["log", "heard-log"])
      onChange(kind, () => withScrollAnchor(this, () => this.#render()), this.signal);
    for (const kind of ["post", "table-roll"]) onChange(kind, () => this.#renderPostStates(), this.signal);
    this.#render();
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return {
      ...this.#result.actions,
      undo: async (button) => {
        this.#moveResultTo(button);
        this.#result.show(await undo(button.dataset.entry ?? ""));
      },
      again: (button) => {
        const entry = read(`log:${button.dataset.entry}`);
        const again = /** @type {unknown} */ (entry?.again && { ...entry.again, secret: entry.secret });
        // A sheet takes over its own character's moves, since it knows whether a question is still open.
        const isUnhandled = dispatchEvent(new CustomEvent("roller-again", { detail: again, cancelable: true }));
        if (!again || !isUnhandled) return;
        this.#moveResultTo(button);
        return this.#result.run(/** @type {import("../common/result.js").RollRequest} */ (again));
      },
    };
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get instantActions() {
    return {
      copy: ({ dataset }) => copyEntry(dataset.entry ?? ""),
      send: ({ dataset: { entry } }) => {
        if (entry) resendRoll(entry, { private: false });
        sendAgain(entry);
      },
      older: () => {
        this.#visibleCount += 5 * PAGE_SIZE;
        this.#render();
      },
      "clear-log": clearLog,
    };
  }

  /**
   * Moves the result area into the log entry that holds this button.
   * @param {HTMLElement} button
   */
  #moveResultTo(button) {
    const item = button.closest(".r-entry");
    if (!item || item.contains(this.#result.element)) return;
    withScrollAnchor(this, () => {
      this.#result.clear();
      item.append(this.#result.element);
    });
  }

  /** Renders the log. Existing entries stay in place, so that a button keeps its focus. */
  #render() {
    const game = this.getAttribute("game");
    /** @param {LogEntry} entry */
    const isOtherGame = (entry) => Boolean(game && entry.game !== game && !tableRollIds.has(entry.id));
    const received = receivedEntries();
    const receivedIds = getDeviceValue("table")?.game === game ? received.map(({ id }) => id) : [];
    const tableRollIds = new Set(
      receivedIds.concat(receivedIds.length ? deviceEntries("table-roll").map(([id]) => id) : []),
    );
    const entries = [...ownEntries(), ...received]
      .sort(newestFirst)
      .sort((first, second) => Number(isOtherGame(first)) - Number(isOtherGame(second)));
    const list = queryOne(this, ".r-entries");
    const inUse = this.#result.element.parentElement?.dataset.id;
    const shown = entries.filter((entry, index) => index < this.#visibleCount || entry.id === inUse);
    const present = new Map(queryAll(list, ".r-entry").map((item) => [item.dataset.drawn, item]));
    const wanted = new Set(shown.map(renderKey));
    for (const [key, item] of present) if (!wanted.has(key ?? "")) item.remove();
    if (!this.contains(this.#result.element)) {
      this.#result.clear();
      list.before(this.#result.element);
    }
    for (const [index, entry] of shown.entries()) {
      const item =
        present.get(renderKey(entry)) ?? list.insertBefore(this.#createItem(entry), list.children[index] ?? null);
      queryOne(item, '[data-slot="others"]').hidden = entry !== shown.find(isOtherGame);
      queryOne(item, '[data-action="undo"]').hidden = !entry.undo || entry.undone;
      queryOne(item, '[data-slot="remarks"]').textContent = remarks(entry) + (entry.dropped ? DROPPED : "");
      item.toggleAttribute("data-undone", entry.undone);
    }
    queryOne(this, '[data-slot="empty"]').hidden = entries.length > 0;
    queryOne(this, '[data-action="clear-log"]').hidden = !entries.length;
    queryOne(this, '[data-action="older"]').hidden = entries.length <= this.#visibleCount;
    this.#renderLuck(entries.filter((entry) => !isOtherGame(entry)));
    this.#renderPostStates();
  }

  /**
   * Renders the table of successes against expected successes.
   * @param {LogEntry[]} entries
   */
  #renderLuck(entries) {
    const rows = sessionLuck(entries).map(({ who, rolls, won, expected }) => {
      const figures = [rolls, won, expected.toFixed(1)].map((figure) => createElement("td", {}, String(figure)));
      return createElement("tr", {}, createElement("th", { scope: "row" }, createElement("bdi", {}, who)), ...figures);
    });
    queryOne(this, ".r-luck").hidden = !rows.length;
    queryOne(this, ".r-luck tbody").replaceChildren(...rows);
  }

  /** Shows whether each entry has been shared. */
  async #renderPostStates() {
    const renderNumber = ++this.#postRenderCount;
    const states = await unsent();
    if (renderNumber !== this.#postRenderCount) return;
    for (const item of queryAll(this, ".r-entry")) {
      const state =
        states.get(item.dataset.id ?? "") ??
        (getDeviceValue(`table-roll:${item.dataset.id}`)?.private ? "private" : "sent");
      item.dataset.post = state;
      queryOne(item, '[data-slot="post"]').textContent = POST_STATE_LABELS[state];
      queryOne(item, '[data-action="send"]').hidden = state === "sent" || state === "sending";
    }
    const failed = [...states.values()].filter((state) => state !== "private" && state !== "sending").length;
    queryOne(this, ".r-unsent").hidden = !failed;
    queryOne(this, ".r-unsent span").textContent = `${pluralize(failed, "roll")} did not reach Discord.`;
  }

  /**
   * Builds the list item for an entry.
   * @param {LogEntry} entry
   */
  #createItem(entry) {
    const template = /** @type {HTMLTemplateElement} */ (queryOne(this, "template"));
    const item = queryOne(document.importNode(template.content, true), ".r-entry");
    Object.assign(item.dataset, { id: entry.id, drawn: renderKey(entry) });
    markSecret(item, entry.secret);
    queryOne(item, '[data-slot="who"]').textContent = entry.who || (isRoll(entry) ? "You" : "");
    queryOne(item, '[data-slot="what"]').textContent = entry.what;
    queryOne(item, '[data-slot="verdict"]').textContent = entry.verdict;
    queryOne(item, "time").textContent = formatTime(new Date(entry.time));
    queryOne(item, '[data-action="copy"]').hidden = !isRoll(entry);
    queryOne(item, ".r-dice").append(...entry.dice.map(renderDie));
    queryOne(item, ".r-steps").append(...entry.lines.map((line) => createElement("li", {}, line)));
    for (const button of queryAll(item, "button")) button.dataset.entry = entry.id;
    queryOne(item, '[data-action="again"]').hidden = !entry.again;
    queryOne(item, '[data-slot="against"]').textContent = repeatSettingsText(entry);
    return item;
  }
}

/** Lists this device's entries. Secret ones show only in the GM's edition. */
function ownEntries() {
  return logEntries().filter(({ secret }) => site.isGmEdition || !secret);
}

/**
 * Returns a key that changes when an entry must be rendered again, as when an edit is amended.
 * @param {LogEntry} entry
 */
function renderKey({ id, time, who, what }) {
  return [id, time, who, what].join();
}

/** Clears the log. Entries that can restore a deleted character go only when nothing else is left. */
function clearLog() {
  const entries = ownEntries();
  const received = getDeviceValue("table") ? [] : receivedEntries(); // at a table they would only come back
  if (received.length) setDeviceValue("heard-log", null);
  const ordinary = entries.filter((entry) => !restoresCharacter(entry));
  const cleared = ordinary.length || received.length ? ordinary : entries;
  removeFromLog(cleared);
  const putBack = createButton("Put them back", () => {
    for (const entry of cleared) write(`log:${entry.id}`, entry);
    if (received.length) setDeviceValue("heard-log", { entries: received });
    dismiss("log");
  });
  const kept = cleared.length < entries.length ? " Those that can bring back a deleted character were kept." : "";
  notify("log", `Cleared ${pluralize(cleared.length + received.length, "entry", "entries")}.${kept}`, putBack);
}

/**
 * Describes the settings that "Roll again" would use. A move with no `version` has no text for them.
 * @param {LogEntry} entry
 */
function repeatSettingsText({ again, against }) {
  if (against) return `with ${against}`;
  return (again?.settings && !again.version) || again?.inputs ? "with the same settings" : "";
}

/**
 * Formats a time, with its date unless that is today.
 * @param {Date} date
 */
function formatTime(date) {
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
}

/**
 * Builds the picture of one rolled die.
 * @param {LoggedDie} thrown
 */
function renderDie({ die, face, kept }) {
  const shape = createElement("span", { className: "r-die" }, String(face));
  Object.assign(shape.dataset, { die, face });
  const holder = createElement("span", { className: "r-throw", ariaHidden: "true" }, shape); // the steps say the same in words
  if (!kept) holder.dataset.marks = "dropped";
  return holder;
}
