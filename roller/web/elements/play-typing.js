/** Typing in a sheet's fields. One spell of typing in a field is one edit, with one Undo. */

import { status } from "../runtime/python.js";
import { showErrors, valueIn, writeValues } from "./controls.js";

export class Typing {
  /** @type {{path?: string, entry?: LogEntry}} */
  #spell = {};

  /** @param {import("./play.js").PlayElement} page */
  constructor(page) {
    this.page = page;
  }

  /** The next keystroke starts another edit. */
  endSpell() {
    this.#spell = {};
  }

  /** Typing over the whole of a field starts afresh, as moving to another does. */
  listen() {
    const { page } = this;
    /** @param {Event} event */
    const heard = ({ type, target }) => {
      const { selectionStart, selectionEnd, value } = /** @type {HTMLInputElement} */ (target);
      if (type !== "beforeinput" || (value && selectionStart === 0 && selectionEnd === value.length)) this.endSpell();
    };
    for (const type of ["focusin", "change", "beforeinput"])
      page.addEventListener(type, heard, { signal: page.signal });
  }

  /** @param {Control} field */
  async edit(field) {
    const { page } = this;
    if (this.#spell.path !== field.name) this.#spell = { path: field.name };
    const [spell, value, key] = [this.#spell, valueIn(field), this.#key];
    if (status.state !== "ready") page.home.keepOnDevice(key, { ...page.home.onDevice(key), [field.name]: value });
    const reply = await page.inTurn(async () => {
      const edited = await page.send({ action: "edit", path: spell.path, value, amends: spell.entry });
      spell.entry = edited?.entry;
      return edited;
    });
    page.home.keepOnDevice(key, null);
    if (!reply) return;
    const [message] = Object.values(reply.errors ?? {});
    if (field.isConnected) showErrors(page, message ? { [field.name]: message } : {}, `#${CSS.escape(field.id)}`);
    if (reply.html || reply.forget) page.say({ html: reply.html });
  }

  /** Makes the edits that were still waiting for Python when the page was last closed. */
  async retype() {
    const [page, key] = [this.page, this.#key];
    const edits = Object.entries(page.home.onDevice(key) ?? {}).map(([path, value]) => {
      const field = document.getElementById(`sheet:${path}`)?.parentElement;
      if (field) writeValues(field, { [path]: value });
      return page.act({ action: "edit", path, value });
    });
    await Promise.all(edits);
    if (edits.length) page.home.keepOnDevice(key, null);
  }

  get #key() {
    return /** @type {const} */ (`typed:${this.page.game}:${this.page.subject.id ?? "scene"}`);
  }
}
