/** <roller-widget>: a calculator, or the roller of a table. <roller-inline>: dice in a sentence. */

import { all, make, one } from "../page/dom.js";
import { copyLink, linkedValues } from "../page/sharing.js";
import { ask, status } from "../runtime/python.js";
import { root } from "../runtime/site.js";
import { prefer, preference } from "../storage/records.js";
import { isEdited, readValues, showErrors, valueIn, writeValues } from "./controls.js";
import { LiveElement } from "./live.js";
import { Result } from "./result.js";

export class Widget extends LiveElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));

  mount() {
    this.#result = new Result(this, { shown: (reply) => this.#highlight(reply.row) });
    for (const tool of all(this, "[data-tool]")) {
      tool.addEventListener("toggle", () => this.#plan(tool), { signal: this.signal });
    }
    const typedEarly = isEdited(this);
    const remembered = this.#memory && !typedEarly ? preference(this.#memory) : {};
    if (writeValues(this, { ...remembered, ...linkedValues(this) }) || typedEarly) this.#refresh();
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return {
      ...this.#result.actions,
      roll: () => this.submitted(),
      example: (button) => {
        writeValues(this, JSON.parse(button.dataset.inputs ?? "{}"));
        this.#refresh();
        this.submitted();
      },
      share: () => copyLink(this, "own", "challenge", "ruling"),
      "share-challenge": () => copyLink(this, "challenge", "ruling"),
    };
  }

  submitted() {
    this.#result.run({ ...this.#request("roll"), faces: this.faces });
  }

  /** @param {Control} field */
  edited(field) {
    const tool = field.closest("details");
    if (field.name === "faces") {
      showErrors(this, {}, '[name="faces"]');
    } else if (tool && this.contains(tool)) {
      this.#plan(tool);
    } else {
      if (this.#memory && field.dataset.role === "own") prefer(this.#memory, { [field.name]: valueIn(field) });
      this.#refresh();
    }
  }

  /** Where a player's own stats are remembered. A rule on the workbench remembers nothing. */
  get #memory() {
    if (this.closest("roller-workbench")) return "";
    return this.getAttribute("mechanic") ?? `${location.pathname.slice(root.pathname.length)}#${this.id}`;
  }

  /**
   * @template {"roll" | "odds" | "sweep" | "cost"} Name
   * @param {Name} op
   * @returns {{op: Name} & Subject}
   */
  #request(op) {
    const { rule } = this.dataset;
    const subject = rule ? { rule } : { mechanic: this.getAttribute("mechanic") ?? "" };
    return { op, ...subject, inputs: readValues(this) };
  }

  async #refresh() {
    const odds = /** @type {HTMLElement | null} */ (this.querySelector(".r-odds"));
    odds?.toggleAttribute("data-stale", status.state !== "ready");
    const asked = ask(this.#request("odds"), this);
    for (const tool of all(this, "[data-tool]")) this.#plan(tool);
    const reply = await asked;
    if (!reply) return;
    if (odds) this.#fill(odds, reply, ".r-ask [data-role]");
    else this.#result.show(reply);
  }

  /** @param {HTMLElement} tool */
  async #plan(tool) {
    if (!tool.hasAttribute("open")) return;
    const reply = await ask(this.#request(/** @type {"sweep" | "cost"} */ (tool.dataset.tool)), tool);
    if (reply) this.#fill(one(tool, ".r-tool-output"), reply, "[data-role]");
  }

  /**
   * While a field is wrong, the last good answer stays, marked as out of date.
   * @param {HTMLElement} output
   * @param {Reply<"odds">} reply
   * @param {string} fields
   */
  #fill(output, reply, fields) {
    const homeless = showErrors(this, reply.errors ?? {}, fields);
    if (homeless.length) output.replaceChildren(make("p", { className: "r-note" }, homeless.join(" ")));
    else if (reply.html) output.innerHTML = reply.html;
    output.toggleAttribute("data-stale", Boolean(reply.errors) && !homeless.length);
  }

  /** @param {number | undefined} chosen */
  #highlight(chosen) {
    const table = this.closest(".r-rollable");
    for (const [index, row] of (table ? all(table, "tbody tr") : []).entries()) {
      row.ariaCurrent = index === chosen ? "true" : null;
    }
  }
}

export class Inline extends LiveElement {
  get actions() {
    return { roll: () => new Result(this).run({ op: "roll", dice: this.getAttribute("dice") ?? "", inline: true }) };
  }
}
