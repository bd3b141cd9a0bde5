/** What a play page and a GM's screen share. Python draws both from the stored records, and works out every change. */

import { copyEntry } from "../discord/message.js";
import { all, one } from "../page/dom.js";
import { keepNoticesAbove } from "../page/notices.js";
import { copy } from "../page/sharing.js";
import { change, undo } from "../storage/commands.js";
import { device, scratch } from "../storage/homes.js";
import { onChange } from "../storage/store.js";
import { builtValue, readValues, showErrors, valueIn, writeValues } from "./controls.js";
import { LiveElement } from "./live.js";
import { Arrivals } from "./play-arrivals.js";
import { entriesOf, toggleBook } from "./play-book.js";
import { Drawing, reveal } from "./play-drawing.js";
import { gmLink } from "./play-links.js";
import { AtTable } from "./play-table.js";
import { Typing } from "./play-typing.js";
import { Result } from "./result.js";

const SETTINGS = ".r-settings [data-role]";
const FIELDS = '[name][id^="sheet:"]';

export class PlayElement extends LiveElement {
  home = device;
  result = /** @type {Result} */ (/** @type {unknown} */ (null));
  arrivals = /** @type {Arrivals} */ (/** @type {unknown} */ (null));
  #drawing = new Drawing(this);
  #typing = new Typing(this);
  #table = new AtTable(this);
  /** @type {Values} Those that have been changed, which outlast the page. */
  #settings = {};
  /** @type {Promise<unknown>} Changes run one at a time, each from what the last one stored. */
  #changes = Promise.resolve();
  #pending = 0;

  get isChanging() {
    return this.#pending > 0;
  }

  get game() {
    return this.getAttribute("game") ?? "";
  }

  /** @returns {Partial<ChangeRequest>} Whom a change is made to. */
  get subject() {
    return {};
  }

  /** @returns {{op: "sheet" | "screen"} & Partial<DrawRequest>} */
  get view() {
    return { op: "sheet" };
  }

  /** @param {CharacterRecord[]} _characters Shows them with no help from Python. */
  drawPlainly(_characters) {}

  /** @param {Reply<"sheet">} reply */
  drew(reply) {
    showErrors(this, reply.errors ?? {}, ".r-settings.r-fields [data-role]");
    this.#table.tell(reply);
  }

  /**
   * Called once a change is stored, and before it is drawn.
   * @param {Reply<"change">} _reply
   * @param {ChangeRequest} [_request] An undo and an edit have none.
   */
  changed(_reply, _request) {}

  /** @param {Reply<"change"> | null} reply What a change has to tell the player. */
  say(reply) {
    this.result.show(reply);
  }

  connectedCallback() {
    if (this.dataset.preview) this.home = scratch(this.dataset.preview);
    super.connectedCallback();
  }

  /** @param {ConstructorParameters<typeof Result>[1]} [options] */
  mount(options) {
    const { signal } = this;
    this.result = new Result(this, { fields: `${SETTINGS}, [name="faces"]`, ...options });
    this.#settings = this.home.onDevice(`settings:${this.game}`) ?? {};
    for (const field of /** @type {Control[]} */ (all(this, SETTINGS))) {
      if (valueIn(field) !== builtValue(field)) this.#settings[field.name] = valueIn(field); // typed before this ran
    }
    for (const kind of ["character", "scene", "table-scene", "table-request", "table-seat", "table-gm"]) {
      onChange(kind, () => this.draw(), signal);
    }
    onChange("table", () => this.#redraw(), signal);
    onChange("settings", () => this.#followOtherTabs(), signal);
    this.#typing.listen();
    keepNoticesAbove(one(this, ".r-dock"), signal);
    addEventListener("click", (event) => this.#leaveField(event), { signal, capture: true });
    this.draw();
    this.#typing.retype();
    if (this.home !== device) return;
    this.arrivals = new Arrivals(this);
    addEventListener("hashchange", () => this.arrivals.follow(), { signal });
    this.arrivals.follow();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      undo: async ({ dataset }) => {
        this.forgetMistakes();
        this.say(await this.inTurn(() => undo(dataset.entry ?? "", this.home)));
      },
      add: ({ dataset: { group = "", entry } }) =>
        this.act({ action: "add", group, ...(entry && { from_book: entriesOf(this, group)[Number(entry)] }) }),
      remove: ({ dataset }) => this.act({ action: "remove", path: dataset.row }),
      set: ({ dataset }) => this.act({ action: "edit", path: dataset.path, value: dataset.to }),
      edit: (button) => this.#toggleEditing(button),
      "edit-row": ({ dataset: { row = "" } }) => {
        this.#drawing.editing.add(row);
        this.draw();
      },
      "share-challenge": () => this.#shareChallenge(),
      "offer-keep": () => this.arrivals.answer("keep"),
      "offer-replace": () => this.arrivals.answer("replace"),
      "offer-decline": () => this.arrivals.answer(""),
    };
  }

  /** @returns {import("./live.js").Actions} */
  get instantActions() {
    return { copy: ({ dataset }) => copyEntry(dataset.entry ?? ""), book: (button) => toggleBook(this, button) };
  }

  /** @param {HTMLElement} button A section's. Its Done closes its rows too. */
  #toggleEditing(button) {
    const { editing } = this.#drawing;
    const [key = "", section] = [button.dataset.section, button.closest("section")?.dataset ?? {}];
    if ("editing" in section) {
      for (const each of editing) if (each === key || each.startsWith(`${section.group}/`)) editing.delete(each);
    } else {
      editing.add(key);
    }
    this.draw();
  }

  /** @param {Control} field */
  edited(field) {
    if (field.matches(FIELDS)) this.#typing.edit(field);
    else if (field.matches(SETTINGS)) this.setSettings({ [field.name]: valueIn(field) });
  }

  /** @returns {Values} */
  get settings() {
    return { ...readValues(this, SETTINGS), ...this.#settings, ...this.#table.settings };
  }

  /** @param {Values} values */
  setSettings(values) {
    Object.assign(this.#settings, values);
    this.#table.overrule(values);
    this.home.keepOnDevice(`settings:${this.game}`, { ...this.home.onDevice(`settings:${this.game}`), ...values });
    this.showSettings(values);
    this.draw();
  }

  /** @param {Values} values */
  showSettings(values) {
    for (const panel of all(this, ".r-settings")) writeValues(panel, values);
  }

  /**
   * A field keeps its text while it has the focus, and Safari leaves it there when a button is tapped.
   * @param {Event} [event]
   */
  #leaveField(event) {
    const isOtherAction = !event || (event.target instanceof Element && event.target.closest("button:not(.r-step)"));
    if (isOtherAction) /** @type {HTMLElement | null} */ (this.querySelector(`${FIELDS}:focus`))?.blur();
  }

  /** The fields that were refused, or are being typed in, go back to their stored values. */
  forgetMistakes() {
    this.#leaveField();
    showErrors(this, {}, FIELDS);
    this.#drawing.invalidate();
  }

  /** @param {ChangeRequest} details */
  change(details) {
    this.#typing.endSpell();
    return this.inTurn(() => this.send(details), details);
  }

  /** @param {ChangeRequest} details */
  async act(details, focusNext = "") {
    this.#drawing.focusNext = focusNext;
    const reply = await this.change(details);
    this.say(reply);
    // The button that was tapped has gone, so its Undo takes the focus.
    if (details.action === "remove" || details.action === "delete")
      this.result.element.querySelector("button")?.focus();
    return reply;
  }

  /** @param {ChangeRequest} details Only for use inside `inTurn`. */
  send(details) {
    return change({ op: "change", game: this.game, ...this.subject, ...details }, this.home);
  }

  /**
   * @param {() => Promise<Reply<"change"> | null>} work
   * @param {ChangeRequest} [request]
   */
  inTurn(work, request) {
    this.#pending += 1;
    const done = this.#changes.then(async () => {
      const reply = await work();
      this.#pending -= 1;
      if (reply?.added) this.#openRow(reply.added);
      if (reply) this.changed(reply, request);
      this.draw();
      return reply;
    });
    this.#changes = done;
    return done;
  }

  /** Waits until the changes that have been asked for are stored and drawn. */
  async settled() {
    await this.#changes;
    await this.#drawing.finished;
  }

  /** @param {string} row */
  #openRow(row) {
    this.#drawing.editing.add(row);
    this.#drawing.focusNext = `[id^="${CSS.escape(`sheet:${row}/`)}"]`;
  }

  draw() {
    if (!this.isChanging) this.#drawing.update({ ...this.#settings, ...this.#table.settings });
  }

  #redraw() {
    this.#drawing.invalidate();
    this.draw();
  }

  /** A GM's tabs have to agree, or the table's difficulty would be that of whichever drew last. */
  #followOtherTabs() {
    if (this.#table.role !== "gm") return;
    Object.assign(this.#settings, this.home.onDevice(`settings:${this.game}`));
    this.draw();
  }

  /** Only what the GM has set goes in the link, so the rest follows the rulebook. Their screen has no other settings. */
  async #shareChallenge() {
    await this.settled();
    const theirs = this.view.op === "screen" ? SETTINGS : '.r-settings [data-role="challenge"]';
    const wrong = all(this, theirs).find((field) => field.hasAttribute("aria-invalid"));
    if (wrong) {
      this.say({ html: '<span class="r-error">No link was copied. Mend the marked field first.</span>' });
      return reveal(wrong);
    }
    const set = Object.entries(readValues(this, theirs)).filter(([name]) => this.#settings[name]);
    return copy(gmLink(this.dataset.play ?? "", Object.fromEntries(set)), "GM link");
  }
}
