/** <roller-dice>: rolls and charts any dice expressions. The page's URL holds the expressions. */

import { queryAll, queryOne } from "../../page/dom.js";
import { copyToClipboard, pageUrl, saveFile } from "../../page/sharing.js";
import { callPython, status } from "../../runtime/python.js";
import { findControl, isEdited, readValues, showErrors, writeValues } from "../common/controls.js";
import { PythonElement } from "../common/python-element.js";
import { Result } from "../common/result.js";
import { restoreWidgetState } from "./widget-state.js";

export class Dice extends PythonElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  /** The name of the box whose dice the result shows. */
  #rolledField = "";
  #path = "";

  mount() {
    this.#result = new Result(this, { fields: '[name="faces"]', onShown: (reply) => this.#showRollError(reply) });
    this.#path = location.pathname;
    const linked = this.#linkedValues;
    const saved = restoreWidgetState(this, this.#result, linked);
    writeValues(this, saved?.values ?? linked);
    if (saved?.roll) this.#result.resume(saved.roll.request, saved.roll.reply);
    if (saved?.roll?.request.op === "roll") this.#rolledField = saved.roll.request.field ?? "";
    if (isEdited(this)) this.#updateChart();
    this.#updateAddress();
    // Back, and a link to a heading of this page, change the address without loading the page again.
    const follow = () => setTimeout(() => this.#followAddress());
    addEventListener("popstate", follow, { signal: this.signal });
    addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && follow(), {
      capture: true,
      signal: this.signal,
    });
  }

  /**
   * What the address carries. If it has any dice, the boxes that it leaves out are empty.
   * @returns {Values}
   */
  get #linkedValues() {
    const linked = Object.fromEntries(new URLSearchParams(location.search));
    if (!this.querySelector(`option[value="${CSS.escape(linked.view)}"]`)) delete linked.view;
    const blanks = Object.fromEntries(this.#expressions.map(({ name }) => [name, ""]));
    const hasDice = Object.keys(blanks).some((name) => name in linked);
    return hasDice ? { ...blanks, faces: "", ...linked } : linked;
  }

  /** Whether the address is still this page's. It changes before the next page has arrived. */
  get #ownsAddress() {
    return this.isConnected && location.pathname === this.#path;
  }

  /** Shows the dice of a new address, or puts these back in one that has none. */
  #followAddress() {
    if (!this.#ownsAddress) return;
    if (writeValues(this, this.#linkedValues)) {
      this.#result.clear();
      this.#updateChart();
    }
    this.#updateAddress();
  }

  /** Puts the boxes' contents in the address, and leaves its heading and its search words. */
  #updateAddress() {
    const values = readValues(this, "[name]");
    const url = new URL(location.href);
    const hasValues = Object.keys(values).some((name) => url.searchParams.has(name));
    if (!this.#ownsAddress || !(hasValues || isEdited(this))) return;
    history.replaceState(history.state, "", this.#withValues(url));
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return {
      ...this.#result.actions,
      "next-die": (button) => {
        this.#result.actions["next-die"](button); // it adds to the typed dice
        this.#updateAddress();
      },
      roll: () => this.submitted(),
      csv: async () => {
        const reply = await callPython({ op: "csv", inputs: readValues(this) });
        showErrors(this, reply?.errors ?? {}, "[data-role]");
        if (reply?.text) saveFile("odds.csv", "text/csv", `\ufeff${reply.text}`); // the mark tells Excel it is UTF-8
      },
    };
  }

  get instantActions() {
    return { share: () => copyToClipboard(this.#withValues(pageUrl()), "Link") };
  }

  /**
   * Rolls the expression in which Enter was pressed, or else the first one.
   * @param {Control} [field]
   */
  submitted(field) {
    const filled = this.#expressions.filter((each) => each.value.trim());
    const chosen = filled.find((each) => each === field) ?? filled[0] ?? this.#expressions[0];
    this.#rolledField = chosen.name;
    this.#result.run({ op: "roll", dice: chosen.value, field: chosen.name, faces: this.faces });
  }

  /** @param {Control} field */
  edited(field) {
    if (field.name === "faces" || field.name === this.#rolledField) {
      showErrors(this, {}, '[name="faces"]');
      this.#result.clear();
    }
    if (field.name !== "faces") this.#updateChart();
    this.#updateAddress();
  }

  /**
   * Marks the rolled expression as invalid. Only redrawing the chart clears the mark.
   * @param {Reply<"roll">} reply
   */
  #showRollError({ errors = {} }) {
    if (this.#rolledField in errors) showErrors(this, errors, `[name="${this.#rolledField}"]`);
  }

  get #expressions() {
    return /** @type {HTMLInputElement[]} */ (queryAll(this, ".r-expressions input"));
  }

  /**
   * Returns an address with the contents of the boxes.
   * @param {URL} url
   */
  #withValues(url) {
    for (const [name, value] of Object.entries(readValues(this, "[name]"))) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    return url.href;
  }

  async #updateChart() {
    const odds = queryOne(this, ".r-odds");
    odds.toggleAttribute("data-stale", status.state !== "ready");
    const reply = await this.askFor([odds], { op: "explore", inputs: readValues(this) });
    if (!reply) return;
    const unplacedErrors = showErrors(this, reply.errors ?? {}, "[data-role]");
    if (reply.hint) findControl(this, "faces")?.setAttribute("placeholder", reply.hint);
    if (unplacedErrors.length) odds.textContent = unplacedErrors.join(" ");
    else if (reply.html) odds.innerHTML = reply.html;
    odds.toggleAttribute("data-stale", reply.html === "");
  }
}
