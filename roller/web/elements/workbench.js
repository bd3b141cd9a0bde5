/** <roller-workbench>: a block, tried as it is typed. */

import { one } from "../page/dom.js";
import { copy, saveFile } from "../page/sharing.js";
import { ask } from "../runtime/python.js";
import { prefer, preference } from "../storage/records.js";
import { control, showErrors } from "./controls.js";
import { LiveElement } from "./live.js";

export class Workbench extends LiveElement {
  /** @type {Promise<Reply<"workbench"> | null>} */
  #latest = Promise.resolve(null);
  /** The text whose calculator is on show. It is not drawn again, so that what was typed into it stays. */
  #drawn = "";

  get #editor() {
    return /** @type {Control} */ (control(this, "block"));
  }

  mount() {
    this.#drawn = /** @type {HTMLTextAreaElement} */ (this.#editor).defaultValue;
    this.#editor.value = preference("workbench").block ?? this.#editor.value;
    this.#try();
  }

  get actions() {
    /** @param {(reply: WorkbenchReply) => unknown} use */
    const withFile = (use) => async () => {
      const reply = await this.#latest;
      if (reply?.file) use(/** @type {WorkbenchReply} */ (reply));
      else this.#editor.focus(); // its error says what to mend first
    };
    return {
      copy: withFile(({ file }) => copy(file, "File")),
      download: withFile(({ name, file }) => saveFile(name, "text/markdown", file)),
    };
  }

  edited() {
    prefer("workbench", { block: this.#editor.value });
    this.#try();
  }

  async #try() {
    const text = this.#editor.value;
    this.#latest = ask({ op: "workbench", text }, this);
    const reply = await this.#latest;
    if (!reply) return;
    const [message] = Object.values(reply.errors ?? {});
    showErrors(this, message ? { block: message } : {}, "textarea");
    const trial = one(this, ".r-trial");
    trial.hidden = Boolean(message);
    if (!reply.html || text === this.#drawn) return;
    this.#drawn = text;
    trial.innerHTML = reply.html;
    one(this, '[data-slot="name"]').textContent = reply.name ?? "";
  }
}
