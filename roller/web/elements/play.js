/** What a play page and a GM's screen share. Python draws both from the stored records, and works out every change. */

import { copyEntry } from "../discord/message.js";
import { all, keepingInPlace, one } from "../page/dom.js";
import { copy, linkedValues, pageUrl } from "../page/sharing.js";
import { status } from "../runtime/python.js";
import { change, keep, undo } from "../storage/characters.js";
import { device, scratch } from "./play-home.js";
import { onChange, reportUnreadable } from "../storage/store.js";
import { builtValue, readValues, showErrors, valueIn, writeValues } from "./controls.js";
import { LiveElement } from "./live.js";
import { morph } from "./morph.js";
import { carriedBy, fragment } from "./play-links.js";
import { Result } from "./result.js";

export const SETTINGS = ".r-settings [data-role]";
export const FIELDS = '[name][id^="sheet:"]';

const LARGEST_DRAWING_KEPT = 150_000;

export class PlayElement extends LiveElement {
  home = device;
  result = /** @type {Result} */ (/** @type {unknown} */ (null));
  /** @type {Values} Those that have been changed, which outlast the page. */
  #settings = {};
  /** @type {Set<string>} The sections that are open for editing. */
  #editing = new Set();
  /** @type {Promise<unknown>} Changes run one at a time, each from what the last one stored. */
  #changes = Promise.resolve();
  #pending = 0;
  /** @type {Promise<unknown>} */
  #drawing = Promise.resolve();
  /** The last request for a drawing, and the records on show. Neither is drawn twice. */
  #drawn = { request: "", records: "" };
  /** @type {{path?: string, entry?: LogEntry}} One spell of typing in a field is one edit, with one Undo. */
  #spell = {};
  /** What to focus once it has been drawn. */
  #focusNext = "";
  /** @type {Record<string, unknown>} */
  #scene = {};
  /** @type {Partial<CharacterRecord> | undefined} */
  #arriving;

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

  /** @param {Reply<"sheet">} _reply */
  drew(_reply) {}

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
    for (const kind of ["character", "scene"]) onChange(kind, () => this.draw(), signal);
    for (const type of ["focusin", "change", "beforeinput"]) {
      this.addEventListener(type, (event) => this.#endSpell(event), { signal });
    }
    if (this.home === device) {
      addEventListener("hashchange", () => this.#followLink(), { signal });
      this.#followLink();
    }
    this.draw();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      undo: async ({ dataset }) => {
        this.forgetMistakes();
        this.say(await this.#inTurn(() => undo(dataset.entry ?? "", this.home)));
      },
      add: ({ dataset }) => this.act({ action: "add", group: dataset.group }),
      remove: ({ dataset }) => this.act({ action: "remove", path: dataset.row }),
      set: ({ dataset }) => this.act({ action: "edit", path: dataset.path, value: dataset.to }),
      edit: ({ dataset: { section = "" } }) => {
        if (!this.#editing.delete(section)) this.#editing.add(section);
        this.draw();
      },
      "share-challenge": () => copy(this.#gmLink(), "GM link"),
      "offer-keep": () => this.#answerOffer("keep"),
      "offer-replace": () => this.#answerOffer("replace"),
      "offer-decline": () => this.#answerOffer(),
    };
  }

  /** @returns {import("./live.js").Actions} */
  get instantActions() {
    return { copy: ({ dataset }) => copyEntry(dataset.entry ?? "") };
  }

  /** @param {Control} field */
  edited(field) {
    if (field.matches(FIELDS)) this.#edit(field);
    else if (field.matches(SETTINGS)) this.setSettings({ [field.name]: valueIn(field) });
  }

  /** @returns {Values} */
  get settings() {
    return { ...readValues(this, SETTINGS), ...this.#settings };
  }

  /** @param {Values} values */
  setSettings(values) {
    Object.assign(this.#settings, values);
    this.home.keepOnDevice(`settings:${this.game}`, { ...this.home.onDevice(`settings:${this.game}`), ...values });
    this.#writeSettings(values);
    this.draw();
  }

  /** @param {Values} values */
  #writeSettings(values) {
    for (const panel of all(this, ".r-settings")) writeValues(panel, values);
  }

  /** The fields that were refused go back to their stored values. */
  forgetMistakes() {
    showErrors(this, {}, FIELDS);
    this.#drawn.request = "";
  }

  /** @param {ChangeRequest} details */
  change(details) {
    this.#spell = {};
    return this.#inTurn(() => this.#send(details), details);
  }

  /** @param {ChangeRequest} details */
  async act(details, focusNext = "") {
    this.#focusNext = focusNext;
    const section = this.contains(document.activeElement) && document.activeElement?.closest("section");
    this.say(await this.change(details));
    if (details.action === "remove" && section) this.result.element.querySelector("button")?.focus();
  }

  /** @param {ChangeRequest} details */
  #send(details) {
    return change({ op: "change", game: this.game, ...this.subject, ...details }, this.home);
  }

  /**
   * @param {() => Promise<Reply<"change"> | null>} work
   * @param {ChangeRequest} [request]
   */
  #inTurn(work, request) {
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
    await this.#drawing;
  }

  /** @param {string} row */
  #openRow(row) {
    const section = this.querySelector(`section[data-group="${CSS.escape(row.split("/")[0])}"]`);
    this.#editing.add(section?.getAttribute("data-key") ?? "");
    this.#focusNext = `[id^="${CSS.escape(`sheet:${row}/`)}"]`;
  }

  /** @param {Control} field */
  async #edit(field) {
    if (this.#spell.path !== field.name) this.#spell = { path: field.name };
    const [spell, value] = [this.#spell, valueIn(field)];
    const reply = await this.#inTurn(async () => {
      const edited = await this.#send({ action: "edit", path: spell.path, value, amends: spell.entry });
      spell.entry = edited?.entry;
      return edited;
    });
    if (!reply) return;
    const [message] = Object.values(reply.errors ?? {});
    if (field.isConnected) showErrors(this, message ? { [field.name]: message } : {}, `#${CSS.escape(field.id)}`);
    if (reply.html || reply.forget) this.say({ html: reply.html });
  }

  /** @param {Event} event Typing over the whole of a field starts afresh too. */
  #endSpell({ type, target }) {
    const { selectionStart, selectionEnd, value } = /** @type {HTMLInputElement} */ (target);
    if (type !== "beforeinput" || (value && selectionStart === 0 && selectionEnd === value.length)) this.#spell = {};
  }

  draw() {
    if (this.#pending) return;
    const characters = this.home.characters();
    const scene = this.home.read(`scene:${this.game}`);
    const own = characters.filter(({ game }) => game === this.game);
    const { view } = this;
    const records = JSON.stringify([own, scene]);
    if (status.state !== "ready" || !this.#drawn.records) this.#drawEarly(own, records + (view.selected ?? ""));
    const editing = [...this.#editing];
    const asked = records + JSON.stringify([characters.length, view.selected, this.#settings, editing]);
    if (asked === this.#drawn.request) return;
    this.#drawn.request = asked;
    const request = { ...view, game: this.game, characters, scene, settings: this.#settings, editing };
    this.#drawing = this.#drawFrom(request, own.length ? records : "");
  }

  /**
   * @param {Ask<"sheet" | "screen">} request
   * @param {string} records With none, the drawing is not worth keeping.
   */
  async #drawFrom(request, records) {
    const reply = await this.home.ask(request, this);
    if (!reply) return;
    if (this.#pending || !reply.parts) this.#drawn.request = "";
    if (this.#pending) return;
    if (!reply.parts) return this.say(reply);
    if (reply.unreadable) reportUnreadable();
    this.#scene = reply.scene ?? {};
    this.#show(reply.parts);
    showErrors(this, reply.errors ?? {}, `${SETTINGS}:not([name="+dice"])`);
    this.drew(reply);
    this.#drawn.records = records + (reply.selected ?? "");
    const drawing = { of: this.#drawn.records, parts: reply.parts, editing: request.editing ?? [] };
    const isWorthKeeping = records && Object.values(reply.parts).join().length < LARGEST_DRAWING_KEPT;
    this.home.keepOnDevice(`drawn:${request.game}:${this.view.op}`, isWorthKeeping ? drawing : null);
    for (const move of reply.moved ?? []) keep(move, this.home);
    const next = this.#focusNext && this.querySelector(this.#focusNext);
    this.#focusNext = "";
    if (next instanceof HTMLElement) reveal(next);
  }

  /**
   * Until Python answers, the page shows its last drawing of these very records, or else lists them.
   * @param {CharacterRecord[]} characters
   * @param {string} records
   */
  #drawEarly(characters, records) {
    if (records === this.#drawn.records) return;
    this.#drawn.records = records;
    const drawing = this.home.onDevice(`drawn:${this.game}:${this.view.op}`);
    if (drawing?.of === records) {
      this.#editing = new Set(drawing.editing);
      this.#show(drawing.parts);
    } else if (characters.length) {
      this.drawPlainly(characters);
    }
    this.#writeSettings(this.#settings);
  }

  /** @param {Values} parts */
  #show(parts) {
    keepingInPlace(this, () => {
      for (const part of all(this, "[data-part]")) morph(part, parts[part.dataset.part ?? ""] ?? "");
    });
  }

  /** It carries what the GM sets and the scene, and nothing of any character. */
  #gmLink() {
    const url = new URL(this.dataset.play ?? "", pageUrl());
    const chosen = this.view.op === "screen" ? SETTINGS : '.r-settings [data-role="challenge"]';
    for (const [name, value] of Object.entries(readValues(this, chosen))) url.searchParams.set(`play.${name}`, value);
    return url.href + ("scene" in this.dataset ? fragment("scene", { fields: this.#scene }) : "#play");
  }

  /** What a link carries leaves the address once it is taken, so that a reload cannot undo a later change. */
  async #followLink() {
    const settings = linkedValues(/** @type {HTMLElement} */ ({ id: "play" }));
    if (Object.keys(settings).length) {
      history.replaceState(history.state, "", pageUrl() + location.hash);
      this.setSettings(settings);
    }
    const scene = carriedBy("scene", location.hash);
    const character = carriedBy("character", location.hash);
    if (scene) {
      this.draw();
      if (scene.problem) this.say({ errors: { "": scene.problem } });
      else await this.act({ action: "scene", id: null, for_scene: true, arriving: scene.record });
      if (this.isConnected) history.replaceState(history.state, "", pageUrl());
    }
    if (character) this.#offer(character);
  }

  /** @param {NonNullable<ReturnType<typeof carriedBy>>} linked */
  async #offer({ record, problem }) {
    this.#arriving = record;
    const offer = one(this, ".r-offer[tabindex]");
    const request = { game: this.game, arriving: record, character: this.home.read(`character:${record?.id}`) };
    /** @type {Reply<"offer"> | null} */
    const reply = problem ? { errors: { "": problem } } : await this.home.ask({ op: "offer", ...request }, offer);
    if (!reply) return;
    if (reply.errors) offer.textContent = Object.values(reply.errors).join(" ");
    else offer.innerHTML = reply.html ?? "";
    offer.hidden = false;
    reveal(offer);
  }

  /** @param {"keep" | "replace"} [action] */
  #answerOffer(action) {
    one(this, ".r-offer[tabindex]").hidden = true;
    history.replaceState(history.state, "", pageUrl());
    if (action) this.act({ action, id: this.#arriving?.id, arriving: this.#arriving }, '[name="character"]');
  }
}

/** @param {HTMLElement} element */
function reveal(element) {
  element.focus({ preventScroll: true });
  if (!element.closest(".r-who")) element.scrollIntoView({ block: "center" });
  if (element instanceof HTMLInputElement) element.select();
}
