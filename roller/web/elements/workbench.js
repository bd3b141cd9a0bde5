/** <roller-workbench>: a block or a whole file, tried as it is typed. */

import { all, one } from "../page/dom.js";
import { copy, saveFile } from "../page/sharing.js";
import { ask } from "../runtime/python.js";
import { prefer, preference } from "../storage/records.js";
import { control, showErrors } from "./controls.js";
import { LiveElement } from "./live.js";

function earlierDrafts() {
  const { earlier, more = "[]" } = preference("workbench");
  try {
    return [earlier, ...JSON.parse(more)].filter(Boolean).map(String);
  } catch {
    return earlier ? [earlier] : []; // an imported file may have put anything there
  }
}

export class Workbench extends LiveElement {
  /** @type {Promise<Reply<"workbench"> | null>} */
  #latest = Promise.resolve(null);
  /** What is on show. It is not drawn again, so that what was typed into its calculators stays. */
  #drawn = { text: "", html: "" };
  /** The line that has a mistake, or 0. */
  #mistake = 0;

  get #editor() {
    return /** @type {HTMLTextAreaElement} */ (one(this, "#block"));
  }

  get #menu() {
    return /** @type {HTMLSelectElement | null} */ (control(this, "start"));
  }

  get #startingPoints() {
    return /** @type {HTMLOptionElement[]} */ (all(this, "#start [data-text]"));
  }

  mount() {
    this.#drawn = { text: this.#editor.defaultValue, html: "" };
    this.#editor.value = preference("workbench").block ?? this.#editor.value;
    const address = new URL(location.href);
    const start = address.searchParams.get("start");
    if (start) {
      address.searchParams.delete("start"); // or a reload would put it back over the host's changes
      history.replaceState(history.state, "", address);
      this.#startFrom(start);
    }
    this.#try();
  }

  get actions() {
    /** @param {(reply: WorkbenchReply) => unknown} use */
    const withFile = (use) => async () => {
      const reply = await this.#latest;
      if (reply?.file) use(/** @type {WorkbenchReply} */ (reply));
      else this.#goToMistake(); // its error says what to mend first
    };
    return {
      copy: withFile(({ file }) => copy(file, "File")),
      download: withFile(({ path, file }) => saveFile(path.replace(/.*\//, ""), "text/markdown", file)),
    };
  }

  get instantActions() {
    return {
      mistake: () => this.#goToMistake(),
      back: () => {
        const [next = "", ...others] = earlierDrafts();
        this.#replace(next, [...others, ...this.#draft]);
        this.#editor.focus();
        this.#try();
      },
    };
  }

  /** @param {Control} field */
  edited(field) {
    if (field === this.#menu) this.#startFrom(field.value);
    else prefer("workbench", { block: this.#editor.value });
    this.#try();
  }

  /** @param {string} name */
  #startFrom(name) {
    const text = this.#startingPoints.find((option) => option.value === name)?.dataset.text;
    if (!text) return;
    // A starting point with a word changed must not push aside what the host wrote themselves.
    const [draft, earlier] = [this.#draft, earlierDrafts()];
    this.#replace(text, preference("workbench").from ? [...earlier, ...draft] : [...draft, ...earlier], name);
  }

  /** @returns {string[]} The editor's text, unless there is nothing of the host's in it. */
  get #draft() {
    const { value, defaultValue } = this.#editor;
    const ours = ["", defaultValue, ...this.#startingPoints.map((option) => option.dataset.text)];
    return ours.includes(value) ? [] : [value];
  }

  /**
   * @param {string} text
   * @param {string[]} drafts All that are put by. Each tap of "Back to my draft" brings the next.
   * @param {string} from The starting point that `text` is, if it is one.
   */
  #replace(text, drafts, from = "") {
    const [earlier = "", ...more] = new Set(drafts);
    prefer("workbench", { block: text, from, earlier, more: JSON.stringify(more) });
    this.#editor.value = text;
    this.#editor.scrollTo(0, 0);
  }

  #goToMistake() {
    const editor = this.#editor;
    const lines = editor.value.split("\n");
    const above = lines.slice(0, Math.max(0, this.#mistake - 1));
    const start = above.reduce((length, line) => length + line.length + 1, 0);
    editor.focus();
    editor.setSelectionRange(
      start + (lines[above.length] ?? "").search(/\S|$/),
      start + (lines[above.length]?.length ?? 0),
    );
    editor.scrollTop = (editor.scrollHeight * above.length) / lines.length - editor.clientHeight / 2;
  }

  async #try() {
    const text = this.#editor.value;
    if (this.#menu) this.#menu.value = this.#startingPoints.find((each) => each.dataset.text === text)?.value ?? "";
    one(this, '[data-action="back"]').hidden = !preference("workbench").earlier;
    this.#latest = ask({ op: "workbench", text }, this);
    const reply = await this.#latest;
    if (!reply) return;
    const [message] = Object.values(reply.errors ?? {});
    showErrors(this, message ? { block: message } : {}, "#block");
    this.#mistake = Number(message?.match(/^Line (\d+)/)?.[1] ?? 0);
    one(this, '[data-action="mistake"]').hidden = !this.#mistake;
    const trial = one(this, ".r-trial");
    trial.hidden = Boolean(message);
    if (!reply.html) return;
    if (text !== this.#drawn.text && reply.html !== this.#drawn.html) trial.innerHTML = reply.html;
    this.#drawn = { text, html: reply.html };
    one(this, '[data-slot="path"]').textContent = reply.path ?? "";
  }
}
