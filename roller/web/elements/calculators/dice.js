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

  mount() {
    this.#result = new Result(this, { fields: '[name="faces"]', onShown: (reply) => this.#showRollError(reply) });
    const linked = Object.fromEntries(new URLSearchParams(location.search));
    if (!this.querySelector(`option[value="${CSS.escape(linked.view)}"]`)) delete linked.view;
    const blanks = Object.fromEntries(this.#expressions.map(({ name }) => [name, ""]));
    const linkHasDice = Object.keys(blanks).some((name) => name in linked);
    writeValues(this, linkHasDice ? { ...blanks, ...linked } : linked);
    const saved = restoreWidgetState(this, this.#result, linked);
    if (saved) writeValues(this, saved.values);
    if (saved?.roll) this.#result.resume(saved.roll.request, saved.roll.reply);
    if (saved?.roll?.request.op === "roll") this.#rolledField = saved.roll.request.field ?? "";
    if (isEdited(this)) this.#updateChart();
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return {
      ...this.#result.actions,
      roll: () => this.submitted(),
      csv: async () => {
        const reply = await callPython({ op: "csv", inputs: readValues(this) });
        showErrors(this, reply?.errors ?? {}, "[data-role]");
        if (reply?.text) saveFile("odds.csv", "text/csv", `\ufeff${reply.text}`); // the mark tells Excel it is UTF-8
      },
    };
  }

  get instantActions() {
    return { share: () => copyToClipboard(this.#shareUrl(), "Link") };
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
    if (field.name === "faces") return;
    this.#updateChart();
    history.replaceState(history.state, "", this.#shareUrl());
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

  #shareUrl() {
    const url = pageUrl();
    url.search = String(new URLSearchParams(Object.entries(readValues(this)).filter(([, value]) => value)));
    return url.href;
  }

  async #updateChart() {
    const odds = queryOne(this, ".r-odds");
    odds.toggleAttribute("data-stale", status.state !== "ready");
    const reply = await callPython({ op: "explore", inputs: readValues(this) }, this);
    if (!reply) return;
    const unplacedErrors = showErrors(this, reply.errors ?? {}, "[data-role]");
    if (reply.hint) findControl(this, "faces")?.setAttribute("placeholder", reply.hint);
    if (unplacedErrors.length) odds.textContent = unplacedErrors.join(" ");
    else if (reply.html) odds.innerHTML = reply.html;
    odds.toggleAttribute("data-stale", reply.html === "");
  }
}
