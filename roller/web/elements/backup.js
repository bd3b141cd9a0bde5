/** <roller-backup>: everything to a file, and back. */
import { one } from "../page/dom.js";
import { saveFile } from "../page/sharing.js";
import { ask } from "../runtime/python.js";
import { parseShallow } from "../storage/json.js";
import { everything, write } from "../storage/store.js";
import { LiveElement } from "./live.js";
import { Result } from "./result.js";

const MEGABYTES = 10;

export class Backup extends LiveElement {
  get #picker() {
    return /** @type {HTMLInputElement} */ (one(this, "input"));
  }

  mount() {
    const picked = async () => {
      const [file] = this.#picker.files ?? [];
      if (file) new Result(this).show(await restore(file));
      this.#picker.value = "";
    };
    this.#picker.addEventListener("change", picked, { signal: this.signal });
  }

  get actions() {
    return {
      import: () => this.#picker.click(),
      export: async () => {
        const reply = await ask({ op: "backup", ...everything() }, this);
        const name = `rulebook-${new Date().toISOString().slice(0, 10)}.json`;
        if (reply?.file) saveFile(name, "application/json", `${JSON.stringify(reply.file, null, 1)}\n`);
        new Result(this).show(reply);
      },
    };
  }
}

/**
 * Python checks the whole file before anything is stored.
 * @param {File} file
 * @returns {Promise<Reply<"restore"> | null>}
 */
async function restore(file) {
  /** @param {string} message */
  const refusal = (message) => ({ errors: { "": `Nothing was imported. ${message}` } });
  /** @param {string} cause */
  const unreadable = (cause) => refusal(`This file cannot be read: ${cause}. Choose a file made by Export everything.`);
  if (file.size > MEGABYTES * 1e6) return unreadable(`it is past the limit of ${MEGABYTES} MB`);
  let content;
  try {
    content = parseShallow(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
  } catch (error) {
    return unreadable(error instanceof TypeError ? "it is not UTF-8 text" : /** @type {Error} */ (error).message);
  }
  const reply = await ask({ op: "restore", file: content, ...everything() });
  if (reply?.errors) return refusal(Object.values(reply.errors).join(" "));
  for (const [key, record] of Object.entries(reply?.records ?? {})) write(key, /** @type {Stored | string} */ (record));
  return reply;
}
