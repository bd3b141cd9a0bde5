/** The base class of the play page and the GM's screen. Python renders both, and computes every change. */

import { copyEntry } from "../../discord/message.js";
import { createElement, queryAll, queryOne } from "../../page/dom.js";
import { keepNoticesAbove } from "../../page/notices.js";
import { copyToClipboard } from "../../page/sharing.js";
import { deviceBackend, memoryBackend } from "../../storage/backends.js";
import { runChange, undo } from "../../storage/commands.js";
import { roleIn } from "../../storage/live-table.js";
import { mustAnswer, pendingRoll, rollOwner } from "../../storage/pending-roll.js";
import { withAddressHidden } from "../../storage/secret-rows.js";
import { onChange } from "../../storage/store.js";
import { controlValue, initialValue, readValues, showErrors, writeValues } from "../common/controls.js";
import { PythonElement } from "../common/python-element.js";
import { Result } from "../common/result.js";
import { bookEntries, toggleBookPicker } from "./book-picker.js";
import { FieldEditor } from "./field-editor.js";
import { LinkImporter } from "./link-importer.js";
import { gmLink } from "./links.js";
import { Renderer, reveal } from "./renderer.js";
import { TableSettings } from "./table-settings.js";
import { pickedKeys, pickTargets } from "./targets.js";

const SETTINGS = ".r-settings [data-role]";
const FIELDS = '[name][id^="sheet:"]';
const ANSWER_FIRST = "The dice are already rolled. Answer this first.";

export class PlayElement extends PythonElement {
  backend = deviceBackend;
  result = /** @type {Result} */ (/** @type {unknown} */ (null));
  linkImporter = /** @type {LinkImporter} */ (/** @type {unknown} */ (null));
  #renderer = /** @type {Renderer} */ (/** @type {unknown} */ (null));
  #fieldEditor = /** @type {FieldEditor} */ (/** @type {unknown} */ (null));
  #tableSettings = /** @type {TableSettings} */ (/** @type {unknown} */ (null));
  /**
   * The settings that have been changed. They are saved on the device.
   * @type {Values}
   */
  #settings = {};
  /**
   * The queue of changes. Each starts from what the last one stored.
   * @type {Promise<unknown>}
   */
  #changeQueue = Promise.resolve();
  #pendingChanges = 0;

  get game() {
    return this.getAttribute("game") ?? "";
  }

  /**
   * Says whether a change applies to a character or to the scene.
   * @returns {Partial<ChangeRequest>}
   */
  get changeTarget() {
    return {};
  }

  /**
   * The part of a render request that is particular to this page.
   * @returns {import("./renderer.js").View}
   */
  get view() {
    return { op: "sheet" };
  }

  /**
   * Shows the characters without Python.
   * @param {CharacterRecord[]} _characters
   */
  renderPlainText(_characters) {}

  /**
   * Called after Python's reply has been rendered.
   * @param {Reply<"sheet">} reply
   */
  onRendered(reply) {
    showErrors(this, reply.errors ?? {}, ".r-settings.r-fields [data-role]");
    this.#tableSettings.publish(reply, this.view.op === "screen");
  }

  /**
   * Called once a change is stored, and before it is rendered.
   * @param {Reply<"change">} reply
   * @param {ChangeRequest} [request] An undo and an edit have none.
   */
  onChanged(reply, request) {
    // Typed dice go with their roll, and return to their field only to be corrected.
    if (request?.faces && !reply.aiming)
      writeValues(queryOne(this, ".r-dock"), { faces: reply.errors ? request.faces : "" });
    if (reply.resets?.length) this.setSettings(Object.fromEntries(reply.resets.map((name) => [name, ""])));
  }

  /** Called after the result area has been filled or cleared. */
  onResultShown() {
    /** @type {HTMLElement | null} */ (this.result.element.querySelector(".r-targets button"))?.focus({
      preventScroll: true,
    });
  }

  /** Whose rolls this page makes, for finding one that is unfinished. */
  get rollOwner() {
    return rollOwner({ game: this.game, ...this.changeTarget });
  }

  /**
   * Plays a move with the current settings.
   * @param {string | undefined} move
   * @param {boolean} withDice Whether the real dice that were typed are meant for it.
   */
  playMove(move, withDice) {
    const details = { move, settings: this.settings, faces: withDice ? this.faces : "" };
    return this.roll({ op: "change", action: "move", ...details });
  }

  /**
   * Starts a roll, unless an earlier one still waits for an answer.
   * @param {PythonRequest<"change">} request
   */
  roll(request) {
    if (!mustAnswer(this.backend, this.rollOwner)) return this.result.run(request);
    this.resumeRoll();
    this.result.focusOpenQuestion();
    this.result.element.append(createElement("p", { className: "r-error" }, ANSWER_FIRST));
  }

  /** Shows the roll that was left unfinished, on this page or before a reload. */
  resumeRoll(evenIfFinished = false) {
    const last = pendingRoll(this.backend, this.rollOwner);
    if (last && (last.reply.waiting || evenIfFinished)) this.result.resume(last.request, last.reply);
  }

  /** Clears the result area, to uncover the page. */
  closeResult() {
    this.result.clear();
  }

  /** @param {Control} field */
  submitted(field) {
    if (field.name === "faces") field.blur(); // a phone's keyboard hides the tile that is to be tapped next
  }

  /**
   * Shows a change's message in the result area.
   * @param {Reply<"change"> | null} reply
   */
  showReply(reply) {
    if (!this.result.waiting || !mustAnswer(this.backend, this.rollOwner)) this.result.show(reply);
  }

  connectedCallback() {
    if (this.dataset.preview) this.backend = memoryBackend(this.dataset.preview);
    this.#createParts();
    super.connectedCallback();
  }

  /** Creates the page's parts, and gives each the callbacks that it needs. */
  #createParts() {
    const { game, backend } = this;
    this.#tableSettings = new TableSettings(game);
    this.#renderer = new Renderer({
      root: this,
      game,
      backend,
      isChanging: () => this.#pendingChanges > 0,
      onRendered: (reply) => this.onRendered(reply),
      onFailed: (errors) => this.showReply({ errors }),
      onPlaceholder: (uncached, settings) => {
        if (uncached.length) this.renderPlainText(uncached);
        this.#showSettings(settings);
      },
    });
    this.#fieldEditor = new FieldEditor({
      root: this,
      backend,
      draftKey: () => `typed:${game}:${this.changeTarget.id ?? "scene"}`,
      enqueue: (work) => this.#enqueue(() => work((request) => this.#send(request))),
      showMessage: (html) => this.showReply({ html }),
    });
    this.linkImporter = new LinkImporter({
      panel: queryOne(this, ".r-offer[tabindex]"),
      game,
      setSettings: (values) => this.setSettings(values),
      change: (request, focusNext) => this.changeAndShow(request, focusNext),
    });
  }

  /** Starts listening, renders the page, and imports any link that opened it. */
  mount() {
    const { signal } = this;
    this.result = new Result(this, {
      fields: `${SETTINGS}, [name="faces"]`,
      send: (request) => this.change(/** @type {ChangeRequest} */ (request)),
      onShown: () => this.onResultShown(),
    });
    this.#settings = this.backend.getDeviceValue(`settings:${this.game}`) ?? {};
    for (const field of /** @type {Control[]} */ (queryAll(this, SETTINGS))) {
      // The reader may have typed before this script loaded.
      if (controlValue(field) !== initialValue(field)) this.#settings[field.name] = controlValue(field);
    }
    for (const kind of ["character", "scene", "table-scene", "table-request", "table-seat", "table-gm", "proposals"]) {
      onChange(kind, () => this.render(), signal);
    }
    onChange("table", () => this.#forceRender(), signal);
    onChange("settings", () => this.#syncSettingsFromOtherTabs(), signal);
    this.#fieldEditor.listen(signal);
    keepNoticesAbove(queryOne(this, ".r-dock"), signal);
    addEventListener("click", (event) => this.#blurField(event), { signal, capture: true });
    this.render();
    this.#fieldEditor.restoreDraft((request) => this.changeAndShow(request));
    this.resumeRoll();
    if (this.backend !== deviceBackend) return;
    addEventListener("hashchange", () => this.linkImporter.importFromUrl(), { signal });
    this.linkImporter.importFromUrl();
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return {
      ...this.result.actions,
      move: (button) => this.playMove(button.dataset.move, !button.closest(".r-offers")),
      "move-at-picked": ({ dataset }) => this.playMove(dataset.move + pickedKeys(this.result.element), true),
      accept: (button) => this.#answerProposal("accept", button),
      dismiss: (button) => this.#answerProposal("dismiss", button),
      undo: async ({ dataset }) => {
        this.resetFields();
        this.showReply(await this.#enqueue(() => undo(dataset.entry ?? "", this.backend)));
      },
      add: ({ dataset: { group = "", entry, count } }) =>
        this.changeAndShow({
          action: "add",
          group,
          ...(entry && { from_book: withAddressHidden(bookEntries(this, group)[Number(entry)]), count: Number(count) }),
        }),
      remove: ({ dataset }) => this.changeAndShow({ action: "remove", path: dataset.row }),
      set: ({ dataset }) => this.changeAndShow({ action: "edit", path: dataset.path, value: dataset.to }),
      edit: (button) => this.#toggleEditing(button),
      "edit-row": ({ dataset: { row = "" } }) => {
        this.#renderer.editing.add(row);
        this.render();
      },
      "share-challenge": () => this.#copyGmLink(),
      "offer-keep": () => this.linkImporter.answer("keep"),
      "offer-replace": () => this.linkImporter.answer("replace"),
      "offer-decline": () => this.linkImporter.answer(""),
    };
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get instantActions() {
    return {
      copy: ({ dataset }) => copyEntry(dataset.entry ?? ""),
      book: (button) => toggleBookPicker(this, button),
      close: () => this.closeResult(),
      pick: (button) => pickTargets(this.result.element, button),
      "pick-all": (button) => pickTargets(this.result.element, button),
      "ask-remove": (button) => this.#askBeforeRemoving(button),
    };
  }

  /**
   * Accepts or dismisses a change that is offered to one of this device's characters.
   * @param {"accept" | "dismiss"} action
   * @param {HTMLElement} button
   */
  #answerProposal(action, { dataset: { id, proposal } }) {
    this.resetFields();
    return this.changeAndShow({ action, id, proposal, for_scene: false });
  }

  /**
   * Asks in the result area before a whole list is cleared.
   * @param {HTMLElement} button
   */
  #askBeforeRemoving({ dataset: { row, question = "" } }) {
    const answers = Object.entries({ remove: "Remove them", close: "Keep them" }).map(([action, label]) => {
      const answer = createElement("button", { type: "button", className: "r-button" }, label);
      Object.assign(answer.dataset, { action, row });
      return answer;
    });
    const asked = createElement("p", { className: "r-question" }, question);
    this.showReply({ html: asked.outerHTML + createElement("div", { className: "r-options" }, ...answers).outerHTML });
    this.result.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /**
   * Opens or closes a section for editing. Closing it closes its rows too.
   * @param {HTMLElement} button
   */
  #toggleEditing(button) {
    const { editing } = this.#renderer;
    const [key = "", section] = [button.dataset.section, button.closest("section")?.dataset ?? {}];
    if ("editing" in section) {
      for (const each of editing) if (each === key || each.startsWith(`${section.group}/`)) editing.delete(each);
    } else {
      editing.add(key);
    }
    this.render();
  }

  /** @param {Control} field */
  edited(field) {
    if (field.matches(FIELDS)) this.#fieldEditor.edit(field);
    else if (field.matches(SETTINGS)) this.setSettings({ [field.name]: controlValue(field) });
  }

  /**
   * The settings in force: the page's, then the player's changes, then the GM's at a live table.
   * @returns {Values}
   */
  get settings() {
    return { ...readValues(this, SETTINGS), ...this.#settings, ...this.#tableSettings.current() };
  }

  /**
   * Saves and shows changed settings.
   * @param {Values} values
   */
  setSettings(values) {
    Object.assign(this.#settings, values);
    this.#tableSettings.override(values);
    this.backend.setDeviceValue(`settings:${this.game}`, {
      ...this.backend.getDeviceValue(`settings:${this.game}`),
      ...values,
    });
    this.#showSettings(values);
    this.render();
  }

  /**
   * Writes values into the settings controls.
   * @param {Values} values
   */
  #showSettings(values) {
    for (const panel of queryAll(this, ".r-settings")) writeValues(panel, values);
  }

  /**
   * Takes the focus from a sheet field when a button is tapped, which Safari does not do.
   * A focused field would keep its old text.
   * @param {Event} [event]
   */
  #blurField(event) {
    const isOtherAction = !event || (event.target instanceof Element && event.target.closest("button:not(.r-step)"));
    if (isOtherAction) /** @type {HTMLElement | null} */ (this.querySelector(`${FIELDS}:focus`))?.blur();
  }

  /** Returns invalid and half-typed fields to their stored values. */
  resetFields() {
    this.#blurField();
    showErrors(this, {}, FIELDS);
    this.#renderer.invalidate();
  }

  /**
   * Queues a change, and returns Python's reply.
   * @param {ChangeRequest} details
   */
  change(details) {
    this.#fieldEditor.finishEdit();
    return this.#enqueue(() => this.#send(details), details);
  }

  /**
   * Makes a change and shows its message. `focusNext` selects what to focus afterwards.
   * @param {ChangeRequest} details
   */
  async changeAndShow(details, focusNext = "") {
    this.#renderer.focusNext = focusNext;
    const reply = await this.change(details);
    this.showReply(reply);
    // The button that was tapped has gone, so its Undo takes the focus.
    if (details.action === "remove" || details.action === "delete")
      this.result.element.querySelector("button")?.focus();
    return reply;
  }

  /**
   * Sends a change at once. Call it only inside `#enqueue`.
   * @param {ChangeRequest} details
   */
  #send(details) {
    return runChange({ op: "change", game: this.game, ...this.changeTarget, ...details }, this.backend);
  }

  /**
   * Runs a change after the earlier ones, then renders the page.
   * @param {() => Promise<Reply<"change"> | null>} work
   * @param {ChangeRequest} [request]
   */
  #enqueue(work, request) {
    this.#pendingChanges += 1;
    const done = this.#changeQueue.then(async () => {
      const reply = await work();
      this.#pendingChanges -= 1;
      if (reply?.added) this.#openRow(reply.added);
      if (reply) this.onChanged(reply, request);
      this.render();
      return reply;
    });
    this.#changeQueue = done;
    return done;
  }

  /** Waits until the changes that have been asked for are stored and drawn. */
  async settled() {
    await this.#changeQueue;
    await this.#renderer.finished;
  }

  /**
   * Opens a new row for editing, and focuses its first field.
   * @param {string} row
   */
  #openRow(row) {
    this.#renderer.editing.add(row);
    this.#renderer.focusNext = `[id^="${CSS.escape(`sheet:${row}/`)}"]`;
  }

  /** Renders the page, unless a change is under way. That change renders it when it is done. */
  render() {
    if (this.#pendingChanges > 0) return;
    this.#renderer.update(this.view, { ...this.#settings, ...this.#tableSettings.current() });
  }

  #forceRender() {
    this.#renderer.invalidate();
    this.render();
  }

  /** Adopts settings changed in the GM's other tabs, so that the table's difficulty is the same in all of them. */
  #syncSettingsFromOtherTabs() {
    if (roleIn(this.game) !== "gm") return;
    Object.assign(this.#settings, this.backend.getDeviceValue(`settings:${this.game}`));
    this.render();
  }

  /** Copies a GM link. It holds only the settings that the GM has set, so the rest follow the rulebook. */
  async #copyGmLink() {
    await this.settled();
    const gmSettings =
      this.view.op === "screen" ? `[data-part="difficulty"] ${SETTINGS}` : '.r-settings [data-role="challenge"]';
    const invalid = queryAll(this, gmSettings).find((field) => field.hasAttribute("aria-invalid"));
    if (invalid) {
      this.showReply({ html: '<span class="r-error">No link was copied. Fix the marked field first.</span>' });
      return reveal(invalid);
    }
    const set = Object.entries(readValues(this, gmSettings)).filter(([name]) => this.#settings[name]);
    return copyToClipboard(gmLink(this.dataset.play ?? "", Object.fromEntries(set)), "GM link");
  }
}
