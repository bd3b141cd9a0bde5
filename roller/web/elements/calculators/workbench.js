/** <roller-workbench>: an editor that previews a block or a whole file as it is typed. */

import { queryAll, queryOne } from "../../page/dom.js";
import { copyToClipboard, saveFile } from "../../page/sharing.js";
import { callPython } from "../../runtime/python.js";
import { getPreference, updatePreference } from "../../storage/records.js";
import { findControl, showErrors } from "../common/controls.js";
import { PythonElement } from "../common/python-element.js";

/** Returns the drafts that were set aside, in the order in which they come back. */
function earlierDrafts() {
  const { earlier, more = "[]" } = getPreference("workbench");
  try {
    return [earlier, ...JSON.parse(more)].filter(Boolean).map(String);
  } catch {
    return earlier ? [earlier] : []; // an imported file may have put anything there
  }
}

export class Workbench extends PythonElement {
  /** @type {Promise<Reply<"workbench"> | null>} */
  #latest = Promise.resolve(null);
  /** The preview on screen. It is not rendered twice, so values typed into its calculators stay. */
  #rendered = { text: "", html: "" };
  /** The line that has a mistake, or 0. */
  #errorLine = 0;

  get #editor() {
    return /** @type {HTMLTextAreaElement} */ (queryOne(this, "#block"));
  }

  get #menu() {
    return /** @type {HTMLSelectElement | null} */ (findControl(this, "start"));
  }

  get #startingPoints() {
    return /** @type {HTMLOptionElement[]} */ (queryAll(this, "#start [data-text]"));
  }

  mount() {
    this.#rendered = { text: this.#editor.defaultValue, html: "" };
    this.#editor.value = getPreference("workbench").block ?? this.#editor.value;
    const address = new URL(location.href);
    const start = address.searchParams.get("start");
    if (start) {
      address.searchParams.delete("start"); // or a reload would put it back over the host's changes
      history.replaceState(history.state, "", address);
      this.#startFrom(start);
    }
    this.#updatePreview();
  }

  get actions() {
    /** @param {(reply: WorkbenchReply) => unknown} use */
    const withFile = (use) => async () => {
      const reply = await this.#latest;
      if (reply?.file) use(/** @type {WorkbenchReply} */ (reply));
      else this.#goToError(); // its error says what to fix first
    };
    return {
      copy: withFile(({ file }) => copyToClipboard(file, "File")),
      download: withFile(({ path, file }) => saveFile(path.replace(/.*\//, ""), "text/markdown", file)),
    };
  }

  get instantActions() {
    return {
      mistake: () => this.#goToError(),
      back: () => {
        const [next = "", ...others] = earlierDrafts();
        this.#replace(next, [...others, ...this.#draft]);
        this.#editor.focus();
        this.#updatePreview();
      },
    };
  }

  /** @param {Control} field */
  edited(field) {
    if (field === this.#menu) this.#startFrom(field.value);
    else updatePreference("workbench", { block: this.#editor.value });
    this.#updatePreview();
  }

  /**
   * Loads a starting point into the editor, and sets the current draft aside.
   * @param {string} name
   */
  #startFrom(name) {
    const text = this.#startingPoints.find((option) => option.value === name)?.dataset.text;
    if (!text) return;
    // A starting point with a word changed must not push aside what the host wrote themselves.
    const [draft, earlier] = [this.#draft, earlierDrafts()];
    this.#replace(text, getPreference("workbench").from ? [...earlier, ...draft] : [...draft, ...earlier], name);
  }

  /**
   * The editor's text as a list of one, or an empty list if the host has not changed it.
   * @returns {string[]}
   */
  get #draft() {
    const { value, defaultValue } = this.#editor;
    const unedited = ["", defaultValue, ...this.#startingPoints.map((option) => option.dataset.text)];
    return unedited.includes(value) ? [] : [value];
  }

  /**
   * Replaces the editor's text, and saves the drafts.
   * @param {string} text
   * @param {string[]} drafts All that are put by. Each tap of "Back to my draft" brings the next.
   * @param {string} from The starting point that `text` is, if it is one.
   */
  #replace(text, drafts, from = "") {
    const [earlier = "", ...more] = new Set(drafts);
    updatePreference("workbench", { block: text, from, earlier, more: JSON.stringify(more) });
    this.#editor.value = text;
    this.#editor.scrollTo(0, 0);
  }

  #goToError() {
    const editor = this.#editor;
    const lines = editor.value.split("\n");
    const above = lines.slice(0, Math.max(0, this.#errorLine - 1));
    const start = above.reduce((length, line) => length + line.length + 1, 0);
    editor.focus();
    editor.setSelectionRange(
      start + (lines[above.length] ?? "").search(/\S|$/),
      start + (lines[above.length]?.length ?? 0),
    );
    editor.scrollTop = (editor.scrollHeight * above.length) / lines.length - editor.clientHeight / 2;
  }

  async #updatePreview() {
    const text = this.#editor.value;
    if (this.#menu) this.#menu.value = this.#startingPoints.find((each) => each.dataset.text === text)?.value ?? "";
    queryOne(this, '[data-action="back"]').hidden = !getPreference("workbench").earlier;
    this.#latest = callPython({ op: "workbench", text }, this);
    const reply = await this.#latest;
    if (!reply) return;
    const [message] = Object.values(reply.errors ?? {});
    showErrors(this, message ? { block: message } : {}, "#block");
    this.#errorLine = Number(message?.match(/^Line (\d+)/)?.[1] ?? 0);
    queryOne(this, '[data-action="mistake"]').hidden = !this.#errorLine;
    const trial = queryOne(this, ".r-trial");
    trial.hidden = Boolean(message);
    if (!reply.html) return;
    if (text !== this.#rendered.text && reply.html !== this.#rendered.html) trial.innerHTML = reply.html;
    this.#rendered = { text, html: reply.html };
    queryOne(this, '[data-slot="path"]').textContent = reply.path ?? "";
  }
}
