/** <roller-workbench>: an editor that previews a block or a whole file as it is typed. */

import { decodeJson, encodeJson } from "../../page/base64.js";
import { createButton, queryAll, queryOne } from "../../page/dom.js";
import { dismiss, notify } from "../../page/notices.js";
import { copyToClipboard, pageUrl, saveFile } from "../../page/sharing.js";
import { site } from "../../runtime/site.js";
import { findControl, showErrors } from "../common/controls.js";
import { PythonElement } from "../common/python-element.js";
import { Drafts } from "./drafts.js";

/** A draft goes in the fragment, which never reaches the server. */
const DRAFT_LINK_PREFIX = "#draft=";

export class Workbench extends PythonElement {
  /** @type {Promise<Reply<"workbench"> | null>} */
  #latest = Promise.resolve(null);
  /** The preview on screen. It is not rendered twice, so values typed into its calculators stay. */
  #rendered = { text: "", html: "" };
  /** The line that has a mistake, or 0. */
  #errorLine = 0;
  /** The draft that the inputs in the address belong to. */
  #addressedText = "";
  #drafts = /** @type {Drafts} */ (/** @type {unknown} */ (null));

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
    const stockTexts = [this.#editor.defaultValue, ...this.#startingPoints.map((option) => option.dataset.text ?? "")];
    const typedEarly = this.#editor.value;
    this.#drafts = new Drafts(stockTexts, `roller-draft:${location.pathname}`);
    if (typedEarly !== this.#editor.defaultValue) this.#drafts.open(typedEarly);
    this.#followAddress();
    // The page was built with the stock rule's preview, which must not pass for the draft's.
    queryOne(this, ".r-trial").toggleAttribute("data-stale", this.#drafts.text !== this.#rendered.text);
    addEventListener("hashchange", () => location.hash.startsWith(DRAFT_LINK_PREFIX) && this.#followAddress(), {
      signal: this.signal,
    });
    this.signal.addEventListener("abort", () => dismiss("draft"));
  }

  /** Opens the starting point or draft in the address, and takes it out, or a reload would undo later changes. */
  #followAddress() {
    const address = new URL(location.href);
    this.#startFrom(address.searchParams.get("start") ?? "");
    address.searchParams.delete("start");
    if (address.hash.startsWith(DRAFT_LINK_PREFIX)) {
      this.#openLinkedDraft(address.hash.slice(DRAFT_LINK_PREFIX.length));
      address.hash = "";
    }
    if (address.href !== location.href) history.replaceState(history.state, "", address);
    this.#addressedText = this.#drafts.text;
    this.#showDraft();
  }

  /** @param {string} base64 */
  #openLinkedDraft(base64) {
    let text;
    try {
      ({ text } = Object(decodeJson(base64)));
    } catch {
      // It is reported below.
    }
    if (typeof text === "string") this.#drafts.open(text);
    else notify("draft", "This draft link is damaged or cut short. Ask for the whole link again, or for the file.");
  }

  /**
   * Copies a link that carries the draft. The GM's edition asks first, because a draft there may be secret.
   * @param {URL} url
   */
  copyDraftLink(url) {
    url.hash = DRAFT_LINK_PREFIX + encodeJson({ text: this.#editor.value });
    const copy = () => {
      dismiss("draft");
      copyToClipboard(url.href, "Link");
    };
    if (!site.isGmEdition) return copy();
    const warning = "This link holds the whole draft, with any secrets in it. Anyone who gets the link can read them.";
    notify("draft", warning, createButton("Copy the link anyway", copy));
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
      link: () => this.copyDraftLink(pageUrl()),
      back: () => {
        this.#drafts.openNext();
        this.#showDraft();
        this.#editor.focus();
      },
      delete: () => this.#deleteDraft(),
    };
  }

  /** @param {Control} field */
  edited(field) {
    if (field === this.#menu) this.#startFrom(field.value);
    else this.#drafts.edit(this.#editor.value);
    this.#showDraft();
  }

  /**
   * Opens a starting point, if there is one of that name.
   * @param {string} name
   */
  #startFrom(name) {
    const text = this.#startingPoints.find((option) => option.value === name)?.dataset.text;
    if (text) this.#drafts.open(text, name);
  }

  #deleteDraft() {
    const { text } = this.#drafts;
    const undo = () => {
      dismiss("draft");
      this.#drafts.open(text);
      this.#showDraft();
    };
    this.#drafts.delete();
    this.#showDraft();
    notify("draft", "The draft is deleted.", createButton("Undo", undo));
  }

  /** Brings the editor, its buttons and the preview up to date with the open draft. */
  #showDraft() {
    if (location.search && this.#drafts.text !== this.#addressedText)
      history.replaceState(history.state, "", pageUrl());
    if (this.#editor.value !== this.#drafts.text) {
      this.#editor.value = this.#drafts.text;
      this.#editor.scrollTo(0, 0);
    }
    queryOne(this, '[data-action="back"]').hidden = !this.#drafts.others.length;
    queryOne(this, '[data-action="delete"]').hidden = !this.#drafts.isDraft;
    this.#updatePreview();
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
    const trial = queryOne(this, ".r-trial");
    this.#latest = this.askFor([trial], { op: "workbench", text });
    if (text === this.#rendered.text) trial.ariaBusy = null; // it is up to date, even while Python loads
    const reply = await this.#latest;
    if (!reply) return;
    const [message] = Object.values(reply.errors ?? {});
    showErrors(this, message ? { block: message } : {}, "#block");
    this.#errorLine = Number(message?.match(/^Line (\d+)/)?.[1] ?? 0);
    queryOne(this, '[data-action="mistake"]').hidden = !this.#errorLine;
    trial.removeAttribute("data-stale");
    trial.hidden = Boolean(message);
    if (!reply.html) return;
    if (text !== this.#rendered.text && reply.html !== this.#rendered.html) trial.innerHTML = reply.html;
    this.#rendered = { text, html: reply.html };
    queryOne(this, '[data-slot="path"]').textContent = reply.path ?? "";
  }
}
