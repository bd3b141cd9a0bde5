/** <roller-log>: the site's one log of rolls. It is filled as text, so nothing stored can become markup. */
import { all, make, one } from "../page/dom.js";
import { copy } from "../page/sharing.js";
import { records } from "../storage/records.js";
import { onChange, read } from "../storage/store.js";
import { LiveElement } from "./live.js";
import { Result } from "./result.js";

const PAGE = 10;
const DISCORD_LIMIT = 2000;

export class Log extends LiveElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  #length = PAGE;

  mount() {
    this.#result = new Result(this);
    onChange("log", () => this.#draw(), this.signal);
    this.#draw();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    /** @param {HTMLElement} button */
    const entryOf = (button) => read(`log:${button.dataset.entry}`);
    return {
      ...this.#result.actions,
      again: (button) =>
        this.#result.run(
          /** @type {import("./result.js").Rolling} */ (/** @type {unknown} */ (entryOf(button)?.again)),
        ),
      copy: (button) => {
        const entry = entryOf(button);
        if (entry) copy(forDiscord(entry), "Roll");
      },
      older: () => {
        this.#length += 5 * PAGE;
        this.#draw();
      },
    };
  }

  /** Entries that are already there stay put, so that a button keeps its focus. */
  #draw() {
    const entries = records("log", isSound).reverse();
    const list = one(this, ".r-entries");
    const shown = entries.slice(0, this.#length);
    const present = new Map(all(list, ".r-entry").map((item) => [item.dataset.id, item]));
    for (const [id, item] of present) if (!shown.some((entry) => entry.id === id)) item.remove();
    for (const [index, entry] of shown.entries()) {
      const item = present.get(entry.id) ?? list.insertBefore(this.#item(entry), list.children[index] ?? null);
      one(item, '[data-action="undo"]').hidden = !entry.undo || entry.undone;
      one(item, '[data-slot="verdict"]').textContent = verdictOf(entry);
    }
    one(this, '[data-slot="empty"]').hidden = entries.length > 0;
    one(this, '[data-action="older"]').hidden = entries.length <= this.#length;
  }

  /** @param {LogEntry} entry */
  #item(entry) {
    const template = /** @type {HTMLTemplateElement} */ (one(this, "template"));
    const item = one(document.importNode(template.content, true), ".r-entry");
    item.dataset.id = entry.id;
    one(item, '[data-slot="who"]').textContent = entry.who || "You";
    one(item, '[data-slot="what"]').textContent = entry.what;
    one(item, "time").textContent = new Date(entry.time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    one(item, ".r-dice").append(...entry.dice.map(drawDie));
    one(item, ".r-steps").append(...entry.lines.map((/** @type {string} */ line) => make("li", {}, String(line))));
    for (const button of all(item, "button")) button.dataset.entry = entry.id;
    one(item, '[data-action="again"]').hidden = !entry.again;
    return item;
  }
}

/** @param {LogEntry} entry */
function isSound(entry) {
  return Array.isArray(entry.lines) && Array.isArray(entry.dice) && entry.dice.every(Boolean);
}

/** @param {LogEntry} entry */
function verdictOf(entry) {
  return entry.undone ? `${entry.verdict} (undone)` : entry.verdict;
}

/** @param {LoggedDie} thrown */
function drawDie({ die, face, kept }) {
  const drawn = make("span", { className: "r-die" }, String(face));
  Object.assign(drawn.dataset, { die, face });
  const holder = make("span", { className: "r-throw", ariaHidden: "true" }, drawn); // the steps say the same in words
  if (!kept) holder.dataset.marks = "dropped";
  return holder;
}

/**
 * A name cannot format the message or ping a channel.
 * @param {LogEntry} entry
 */
function forDiscord(entry) {
  /** @param {string} text */
  const plain = (text) =>
    String(text)
      .trim()
      .replace(/[\\*_~`|<>#]|\](?=\()/g, "\\$&")
      .replaceAll("@", "@\u200b");
  const who = entry.who ? `**${plain(entry.who)}** · ` : "";
  const heading = who + plain(entry.what) + (entry.verdict ? `: **${plain(verdictOf(entry))}**` : "");
  const lines = [heading, ...entry.lines.map((/** @type {string} */ line) => `> ${plain(line)}`)];
  while (lines.length > 1 && lines.join("\n").length > DISCORD_LIMIT) lines.pop();
  return lines.join("\n");
}
