/** <roller-log>: the site's one log of rolls. It needs no Python to show, and nothing stored can become markup. */
import { copyEntry, isRoll, remarks } from "../discord/message.js";
import { sendAgain, unsent } from "../discord/outbox.js";
import { markRoll } from "../page/company.js";
import { all, keepingInPlace, make, makeButton, one } from "../page/dom.js";
import { counted, dismiss, notify } from "../page/notices.js";
import { change, undo } from "../storage/commands.js";
import { deviceEntries, keepOnDevice, onDevice } from "../storage/device.js";
import { byPlace, heardEntries, logEntries, removeFromLog, restoresCharacter } from "../storage/records.js";
import { onChange, read, write } from "../storage/store.js";
import { LiveElement } from "./live.js";
import { eveningsLuck } from "./luck.js";
import { Result, roll } from "./result.js";

const PAGE = 10;
const POSTING = {
  sending: "Sending…",
  private: "Private",
  waiting: "Not sent",
  refused: "Not sent",
  tried: "Not sent, or not confirmed",
  sent: "",
};

export class Log extends LiveElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  #length = PAGE;
  /** Counts drawings of the posts, so that a slow one cannot cover a later one. */
  #turn = 0;

  mount() {
    this.#result = new Result(this, { send: (request) => (request.op === "change" ? change(request) : roll(request)) });
    for (const kind of ["log", "heard-log"])
      onChange(kind, () => keepingInPlace(this, () => this.#draw()), this.signal);
    for (const kind of ["post", "table-roll"]) onChange(kind, () => this.#drawPosts(), this.signal);
    this.#draw();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      ...this.#result.actions,
      undo: async (button) => {
        this.#answerAt(button);
        this.#result.show(await undo(button.dataset.entry ?? ""));
      },
      again: (button) => {
        const again = /** @type {unknown} */ (read(`log:${button.dataset.entry}`)?.again);
        // A sheet takes over its own character's moves, since it knows whether a question is still open.
        const isOurs = dispatchEvent(new CustomEvent("roller-again", { detail: again, cancelable: true }));
        if (!again || !isOurs) return;
        this.#answerAt(button);
        return this.#result.run(/** @type {import("./result.js").Rolling} */ (again));
      },
    };
  }

  /** @returns {import("./live.js").Actions} */
  get instantActions() {
    return {
      copy: ({ dataset }) => copyEntry(dataset.entry ?? ""),
      send: ({ dataset: { entry } }) => {
        if (entry) markRoll(entry, { private: false });
        sendAgain(entry);
      },
      older: () => {
        this.#length += 5 * PAGE;
        this.#draw();
      },
      "clear-log": clear,
    };
  }

  /** @param {HTMLElement} button The answer, or the refusal, shows in its entry. */
  #answerAt(button) {
    const item = button.closest(".r-entry");
    if (!item || item.contains(this.#result.element)) return;
    keepingInPlace(this, () => {
      this.#result.clear();
      item.append(this.#result.element);
    });
  }

  /** Entries that are already there stay put, so that a button keeps its focus. */
  #draw() {
    const game = this.getAttribute("game");
    /** @param {LogEntry} entry */
    const isOther = (entry) => Boolean(game && entry.game !== game && !atTable.has(entry.id));
    const heard = heardEntries();
    const ofTheTable = onDevice("table")?.game === game ? heard.map(({ id }) => id) : [];
    const atTable = new Set(ofTheTable.concat(ofTheTable.length ? deviceEntries("table-roll").map(([id]) => id) : []));
    const entries = [...logEntries(), ...heard]
      .sort(byPlace)
      .sort((first, second) => Number(isOther(first)) - Number(isOther(second)));
    const list = one(this, ".r-entries");
    const inUse = this.#result.element.parentElement?.dataset.id;
    const shown = entries.filter((entry, index) => index < this.#length || entry.id === inUse);
    const present = new Map(all(list, ".r-entry").map((item) => [item.dataset.drawn, item]));
    const wanted = new Set(shown.map(drawn));
    for (const [key, item] of present) if (!wanted.has(key ?? "")) item.remove();
    if (!this.contains(this.#result.element)) {
      this.#result.clear();
      list.before(this.#result.element);
    }
    for (const [index, entry] of shown.entries()) {
      const item = present.get(drawn(entry)) ?? list.insertBefore(this.#item(entry), list.children[index] ?? null);
      one(item, '[data-slot="others"]').hidden = entry !== shown.find(isOther);
      one(item, '[data-action="undo"]').hidden = !entry.undo || entry.undone;
      one(item, '[data-slot="remarks"]').textContent = remarks(entry);
      item.toggleAttribute("data-undone", entry.undone);
    }
    one(this, '[data-slot="empty"]').hidden = entries.length > 0;
    one(this, '[data-action="clear-log"]').hidden = !entries.length;
    one(this, '[data-action="older"]').hidden = entries.length <= this.#length;
    this.#drawLuck(entries.filter((entry) => !isOther(entry)));
    this.#drawPosts();
  }

  /** @param {LogEntry[]} entries */
  #drawLuck(entries) {
    const rows = eveningsLuck(entries).map(({ who, rolls, won, expected }) => {
      const figures = [rolls, won, expected.toFixed(1)].map((figure) => make("td", {}, String(figure)));
      return make("tr", {}, make("th", { scope: "row" }, make("bdi", {}, who)), ...figures);
    });
    one(this, ".r-luck").hidden = !rows.length;
    one(this, ".r-luck tbody").replaceChildren(...rows);
  }

  async #drawPosts() {
    const turn = ++this.#turn;
    const states = await unsent();
    if (turn !== this.#turn) return;
    for (const item of all(this, ".r-entry")) {
      const state =
        states.get(item.dataset.id ?? "") ?? (onDevice(`table-roll:${item.dataset.id}`)?.private ? "private" : "sent");
      item.dataset.post = state;
      one(item, '[data-slot="post"]').textContent = POSTING[state];
      one(item, '[data-action="send"]').hidden = state === "sent" || state === "sending";
    }
    const failed = [...states.values()].filter((state) => state !== "private" && state !== "sending").length;
    one(this, ".r-unsent").hidden = !failed;
    one(this, ".r-unsent span").textContent = `${counted(failed, "roll")} did not reach Discord.`;
  }

  /** @param {LogEntry} entry */
  #item(entry) {
    const template = /** @type {HTMLTemplateElement} */ (one(this, "template"));
    const item = one(document.importNode(template.content, true), ".r-entry");
    Object.assign(item.dataset, { id: entry.id, drawn: drawn(entry) });
    one(item, '[data-slot="who"]').textContent = entry.who || (isRoll(entry) ? "You" : "");
    one(item, '[data-slot="what"]').textContent = entry.what;
    one(item, '[data-slot="verdict"]').textContent = entry.verdict;
    one(item, "time").textContent = when(new Date(entry.time));
    one(item, '[data-action="copy"]').hidden = !isRoll(entry);
    one(item, ".r-dice").append(...entry.dice.map(drawDie));
    one(item, ".r-steps").append(...entry.lines.map((line) => make("li", {}, line)));
    for (const button of all(item, "button")) button.dataset.entry = entry.id;
    one(item, '[data-action="again"]').hidden = !entry.again;
    one(item, '[data-slot="against"]').textContent = againstOf(entry);
    return item;
  }
}

/** @param {LogEntry} entry An edit that is typed further is amended under the same id, and has to be drawn again. */
function drawn({ id, time, who, what }) {
  return [id, time, who, what].join();
}

/** Entries that can bring back a deleted character go only when nothing else is left. */
function clear() {
  const entries = logEntries();
  const heard = onDevice("table") ? [] : heardEntries(); // at a table they would only come back
  if (heard.length) keepOnDevice("heard-log", null);
  const ordinary = entries.filter((entry) => !restoresCharacter(entry));
  const cleared = ordinary.length || heard.length ? ordinary : entries;
  removeFromLog(cleared);
  const putBack = makeButton("Put them back", () => {
    for (const entry of cleared) write(`log:${entry.id}`, entry);
    if (heard.length) keepOnDevice("heard-log", { entries: heard });
    dismiss("log");
  });
  const kept = cleared.length < entries.length ? " Those that can bring back a deleted character were kept." : "";
  notify("log", `Cleared ${counted(cleared.length + heard.length, "entry", "entries")}.${kept}`, putBack);
}

/** @param {LogEntry} entry A move with no `version` was logged with no words for its settings. */
function againstOf({ again, against }) {
  if (against) return `with ${against}`;
  return (again?.settings && !again.version) || again?.inputs ? "with the same settings" : "";
}

/** @param {Date} date */
function when(date) {
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
}

/** @param {LoggedDie} thrown */
function drawDie({ die, face, kept }) {
  const shape = make("span", { className: "r-die" }, String(face));
  Object.assign(shape.dataset, { die, face });
  const holder = make("span", { className: "r-throw", ariaHidden: "true" }, shape); // the steps say the same in words
  if (!kept) holder.dataset.marks = "dropped";
  return holder;
}
