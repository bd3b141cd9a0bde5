/** <roller-sheet>: a play page. Python draws it from the stored characters, and works out every change. */

import { all, one } from "../page/dom.js";
import { copy, copyLink, linkedValues, pageUrl } from "../page/sharing.js";
import { ask } from "../runtime/python.js";
import { change } from "../storage/characters.js";
import { prefer, preference, records } from "../storage/records.js";
import { onChange, read, reportUnreadable } from "../storage/store.js";
import { characterLink, linkedCharacter } from "./character-link.js";
import { control, readValues, showErrors, valueIn, writeValues } from "./controls.js";
import { LiveElement } from "./live.js";
import { morph } from "./morph.js";
import { Result } from "./result.js";

const BELOW_THE_PANELS = "999";

export class Sheet extends LiveElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  /** The character on show. Empty while that is the sample, which is not stored until it is used. */
  #selected = "";
  /** @type {CharacterRecord | undefined} */
  #onShow;
  /** @type {Partial<CharacterRecord> | undefined} Python checks it before it is used. */
  #arriving;
  /** @type {Promise<unknown>} Changes run one at a time, each from what the last one stored. */
  #changes = Promise.resolve();
  #pending = 0;
  /** What to focus once it has been drawn. */
  #focusNext = "";

  get #game() {
    return this.getAttribute("game") ?? "";
  }

  mount() {
    this.#result = new Result(this, {
      send: (request) => this.#change(/** @type {Ask<"change">} */ (request)),
      shown: (reply) => this.#shown(reply),
    });
    this.#selected = preference("selected")[this.#game] ?? "";
    this.toggleAttribute("data-waiting", this.#characters().length > 0); // the built page shows the sample
    writeValues(one(this, ".r-board"), linkedValues(this));
    onChange("character", () => this.#draw(), this.signal);
    addEventListener("hashchange", () => this.#offerLinked(), { signal: this.signal });
    this.#draw();
    this.#offerLinked();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      ...this.#result.actions,
      move: (button) => this.#move(button),
      new: () => this.#act({ action: "new", id: null }, '[id="sheet:name"]'),
      add: (button) => this.#act({ action: "add", group: button.dataset.group }),
      remove: (button) => this.#removal({ action: "remove", path: button.dataset.row }),
      delete: () => this.#removal({ action: "delete" }),
      edit: (button) => this.#reveal(one(this, `details[data-group="${button.dataset.group}"] summary`)),
      "share-character": () => this.#onShow && copy(characterLink(this.#onShow), "Character link"),
      "share-challenge": () => copyLink(this, "challenge"),
      "offer-keep": () => this.#answerOffer("keep"),
      "offer-replace": () => this.#answerOffer("replace"),
      "offer-decline": () => this.#answerOffer(),
    };
  }

  /** @param {Control} field */
  async edited(field) {
    if (field.closest(".r-editor")) {
      const reply = await this.#change({ op: "change", action: "edit", path: field.name, value: valueIn(field) });
      const message = Object.values(reply?.errors ?? {})[0];
      showErrors(this, message ? { [field.name]: message } : {}, `[id="${CSS.escape(field.id)}"]`);
    } else if (field.name === "character") {
      const { value } = field;
      await this.#changes;
      this.#select(value);
      this.#result.show({});
      this.#draw();
    } else if (field.name !== "faces") {
      this.#draw();
    }
  }

  #characters() {
    return records("character").filter((record) => record.game === this.#game);
  }

  #settings() {
    return readValues(one(this, '[data-part="board"]'));
  }

  /** @param {string} id */
  #select(id) {
    if (id === this.#selected) return;
    if (this.#selected) showErrors(one(this, ".r-editor"), {});
    this.#selected = id;
    prefer("selected", { [this.#game]: id });
  }

  async #draw() {
    if (this.#pending) return;
    const request = { game: this.#game, characters: this.#characters(), selected: this.#selected };
    const reply = await ask(
      { op: "sheet", ...request, settings: this.#settings(), rules: this.dataset.rules ?? "" },
      this,
    );
    if (!reply || this.#pending) return;
    if (!reply.parts) return this.#result.show(reply);
    if (reply.unreadable) reportUnreadable();
    this.#onShow = reply.character;
    this.#selected = (reply.stored && reply.character?.id) || "";
    for (const part of all(this, "[data-part]")) morph(part, reply.parts[part.dataset.part ?? ""]);
    showErrors(one(this, ".r-board"), reply.errors ?? {}, "[data-role]");
    this.removeAttribute("data-waiting");
    const next = this.#focusNext && one(this, this.#focusNext);
    this.#focusNext = "";
    if (next) this.#reveal(next);
  }

  /**
   * @param {Ask<"change">} request
   * @returns {Promise<Reply<"change"> | null>}
   */
  #change(request) {
    this.#pending += 1;
    const done = this.#changes.then(async () => {
      const reply = await change({ game: this.#game, id: this.#selected, ...request });
      this.#pending -= 1;
      if (reply?.save) this.#select(reply.save.id);
      if (reply?.added) this.#focusNext = `[data-key="${reply.added}/"] input`;
      for (const name of reply?.resets ?? []) writeValues(one(this, ".r-board"), { [name]: "" });
      this.#draw();
      return reply;
    });
    this.#changes = done;
    return done;
  }

  /**
   * @param {ChangeRequest} details
   * @param {string} focusNext
   */
  async #act(details, focusNext = "") {
    this.#focusNext = focusNext;
    const reply = await this.#change({ op: "change", ...details });
    if (reply?.errors || reply?.html || focusNext) this.#result.show(reply);
  }

  /** @param {ChangeRequest} details The result offers to undo it. */
  async #removal(details) {
    this.#result.element.style.order = BELOW_THE_PANELS;
    await this.#result.run({ op: "change", ...details });
    this.#result.element.querySelector("button")?.focus();
  }

  /** @param {HTMLElement} button The result appears straight under its panel. */
  #move(button) {
    const panel = /** @type {HTMLElement | null} */ (button.closest(".r-panel"));
    if (panel) this.#result.element.style.order = String(Number(panel.style.order) + 1);
    const details = { move: button.dataset.move, settings: this.#settings(), faces: panel ? this.faces : "" };
    return this.#result.run({ op: "change", action: "move", ...details });
  }

  /** @param {Reply<"change">} reply */
  #shown(reply) {
    const faces = control(this, "faces");
    if (reply.entry && faces) faces.value = ""; // the next tap is a different roll
    if (reply.save && this.#selected !== reply.save.id) {
      this.#select(reply.save.id); // a deletion was undone
      this.#draw();
    }
    if (reply.entry) this.#result.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {HTMLElement} element */
  #reveal(element) {
    element.closest("details")?.setAttribute("open", "");
    element.focus();
    element.scrollIntoView({ block: "center" });
    if (element instanceof HTMLInputElement) element.select();
  }

  async #offerLinked() {
    const linked = linkedCharacter();
    if (!linked) return;
    this.#arriving = /** @type {Partial<CharacterRecord>} */ (linked.character);
    const offer = one(this, ".r-offer");
    const mine = read(`character:${this.#arriving?.id}`);
    const request = { game: this.#game, arriving: this.#arriving, character: mine };
    /** @type {Reply<"offer"> | null} */
    const reply = linked.problem ? { errors: { "": linked.problem } } : await ask({ op: "offer", ...request }, offer);
    if (!reply) return;
    if (reply.errors) offer.textContent = Object.values(reply.errors).join(" ");
    else offer.innerHTML = reply.html ?? "";
    offer.hidden = false;
    this.#reveal(offer);
  }

  /** @param {"keep" | "replace"} [action] */
  #answerOffer(action) {
    one(this, ".r-offer").hidden = true;
    history.replaceState(history.state, "", pageUrl());
    this.#result.element.style.order = "-1";
    if (action) this.#act({ action, id: this.#arriving?.id, arriving: this.#arriving }, '[name="character"]');
  }
}
