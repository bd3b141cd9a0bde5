/** <roller-dice>: any dice, rolled and charted. The page's address carries the expressions. */

import { all, one } from "../page/dom.js";
import { copy, pageUrl, saveFile } from "../page/sharing.js";
import { ask, status } from "../runtime/python.js";
import { control, isEdited, readValues, showErrors, writeValues } from "./controls.js";
import { leftBehind } from "./left-behind.js";
import { LiveElement } from "./live.js";
import { Result } from "./result.js";

export class Dice extends LiveElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  /** The name of the box whose dice the result shows. */
  #rolled = "";

  mount() {
    this.#result = new Result(this, { fields: '[name="faces"]', shown: (reply) => this.#markRefused(reply) });
    const linked = Object.fromEntries(new URLSearchParams(location.search));
    if (!this.querySelector(`option[value="${CSS.escape(linked.view)}"]`)) delete linked.view;
    const blanks = Object.fromEntries(this.#expressions.map(({ name }) => [name, ""]));
    const carriesDice = Object.keys(blanks).some((name) => name in linked);
    writeValues(this, carriesDice ? { ...blanks, ...linked } : linked);
    const left = leftBehind(this, this.#result, linked);
    if (left) writeValues(this, left.values);
    if (left?.roll) this.#result.resume(left.roll.request, left.roll.reply);
    if (left?.roll?.request.op === "roll") this.#rolled = left.roll.request.field ?? "";
    if (isEdited(this)) this.#chart();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      ...this.#result.actions,
      roll: () => this.submitted(),
      csv: async () => {
        const reply = await ask({ op: "csv", inputs: readValues(this) });
        showErrors(this, reply?.errors ?? {}, "[data-role]");
        if (reply?.text) saveFile("odds.csv", "text/csv", `\ufeff${reply.text}`); // the mark tells Excel it is UTF-8
      },
    };
  }

  get instantActions() {
    return { share: () => copy(this.#address(), "Link") };
  }

  /** @param {Control} [field] Enter in an expression rolls that one. Otherwise the first is rolled. */
  submitted(field) {
    const filled = this.#expressions.filter((each) => each.value.trim());
    const chosen = filled.find((each) => each === field) ?? filled[0] ?? this.#expressions[0];
    this.#rolled = chosen.name;
    this.#result.run({ op: "roll", dice: chosen.value, field: chosen.name, faces: this.faces });
  }

  /** @param {Control} field */
  edited(field) {
    if (field.name === "faces" || field.name === this.#rolled) {
      showErrors(this, {}, '[name="faces"]');
      this.#result.clear();
    }
    if (field.name === "faces") return;
    this.#chart();
    history.replaceState(history.state, "", this.#address());
  }

  /** @param {Reply<"roll">} reply A roll can mark its own box as wrong. Only the chart clears a mark. */
  #markRefused({ errors = {} }) {
    if (this.#rolled in errors) showErrors(this, errors, `[name="${this.#rolled}"]`);
  }

  get #expressions() {
    return /** @type {HTMLInputElement[]} */ (all(this, ".r-expressions input"));
  }

  #address() {
    const url = pageUrl();
    url.search = String(new URLSearchParams(Object.entries(readValues(this)).filter(([, value]) => value)));
    return url.href;
  }

  async #chart() {
    const odds = one(this, ".r-odds");
    odds.toggleAttribute("data-stale", status.state !== "ready");
    const reply = await ask({ op: "explore", inputs: readValues(this) }, this);
    if (!reply) return;
    const homeless = showErrors(this, reply.errors ?? {}, "[data-role]");
    if (reply.hint) control(this, "faces")?.setAttribute("placeholder", reply.hint);
    if (homeless.length) odds.textContent = homeless.join(" ");
    else if (reply.html) odds.innerHTML = reply.html;
    odds.toggleAttribute("data-stale", reply.html === "");
  }
}
