/** Turns typing in a sheet's fields into edits. Continuous typing in one field is one edit, with one Undo. */

import { status } from "../../runtime/python.js";
import { controlValue, showErrors, writeValues } from "../common/controls.js";

/**
 * @typedef {object} FieldEditorOptions
 * @property {HTMLElement} root Holds the fields.
 * @property {import("../../storage/backends.js").StorageBackend} backend
 * @property {() => `typed:${string}`} draftKey The device key for what is typed before Python has started.
 * @property {(work: (send: SendChange) => Promise<Reply<"change"> | null>) => Promise<Reply<"change"> | null>} enqueue
 *   Runs `work` after the page's earlier changes.
 * @property {(html: string | undefined) => void} showMessage
 */

/** @typedef {(request: ChangeRequest) => Promise<Reply<"change"> | null>} SendChange */

export class FieldEditor {
  #options;
  /** @type {{path?: string, entry?: LogEntry}} The edit in progress: its field, and the log entry that it amends. */
  #currentEdit = {};

  /** @param {FieldEditorOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** Ends the edit in progress, so that the next keystroke starts another. */
  finishEdit() {
    this.#currentEdit = {};
  }

  /**
   * Starts listening for what ends an edit: moving to another field, or typing over a field's whole text.
   * @param {AbortSignal} signal
   */
  listen(signal) {
    const { root } = this.#options;
    /** @param {Event} event */
    const finishIfReplacingAll = ({ target }) => {
      const { selectionStart, selectionEnd, value } = /** @type {HTMLInputElement} */ (target);
      if (value && selectionStart === 0 && selectionEnd === value.length) this.finishEdit();
    };
    root.addEventListener("beforeinput", finishIfReplacingAll, { signal });
    for (const type of ["focusin", "change"]) root.addEventListener(type, () => this.finishEdit(), { signal });
  }

  /**
   * Stores a field's new value, and shows any error beside it.
   * @param {Control} field
   */
  async edit(field) {
    const { root, backend, draftKey, enqueue, showMessage } = this.#options;
    if (this.#currentEdit.path !== field.name) this.#currentEdit = { path: field.name };
    const edit = this.#currentEdit;
    const value = controlValue(field);
    const key = draftKey();
    if (status.state !== "ready") backend.setDeviceValue(key, { ...backend.getDeviceValue(key), [field.name]: value });
    const reply = await enqueue(async (send) => {
      const edited = await send({ action: "edit", path: edit.path, value, amends: edit.entry });
      edit.entry = edited?.entry;
      return edited;
    });
    backend.setDeviceValue(key, null);
    if (!reply) return;
    const [message] = Object.values(reply.errors ?? {});
    if (field.isConnected) showErrors(root, message ? { [field.name]: message } : {}, `#${CSS.escape(field.id)}`);
    if (reply.html || reply.forget) showMessage(reply.html);
  }

  /**
   * Makes the edits that were still waiting for Python when the page was last closed.
   * @param {SendChange} change
   */
  async restoreDraft(change) {
    const { backend, draftKey } = this.#options;
    const key = draftKey();
    const edits = Object.entries(backend.getDeviceValue(key) ?? {}).map(([path, value]) => {
      const field = document.getElementById(`sheet:${path}`)?.parentElement;
      if (field) writeValues(field, { [path]: value });
      return change({ action: "edit", path, value });
    });
    await Promise.all(edits);
    if (edits.length) backend.setDeviceValue(key, null);
  }
}
