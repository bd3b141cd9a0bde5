/** <roller-widget>: a calculator, or the roller of a table. <roller-inline>: dice in a sentence. */

import { all, keepingInPlace, make, one } from "../page/dom.js";
import { confirmBriefly } from "../page/notices.js";
import { copy, linkedValues, pageUrl, withValues } from "../page/sharing.js";
import { ask, status, watch } from "../runtime/python.js";
import { builtValue, control, isEdited, readValues, showErrors, valueIn, writeValues } from "./controls.js";
import { Folding } from "./folding.js";
import { leftBehind } from "./left-behind.js";
import { LiveElement } from "./live.js";
import { OwnStats } from "./own-stats.js";
import { Result } from "./result.js";
import { markRolled, tableRequest } from "./table.js";

const INPUTS = '[data-role]:not([name^="plan-"])';

export class Widget extends LiveElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  #folding = /** @type {Folding} */ (/** @type {unknown} */ (null));
  #stats = /** @type {OwnStats} */ (/** @type {unknown} */ (null));

  mount() {
    this.#folding ??= new Folding(this);
    this.#stats ??= new OwnStats(this);
    this.#result = new Result(this, { fields: `${INPUTS}, [name="faces"]`, shown: (reply) => this.#shown(reply) });
    for (const tool of all(this, "[data-tool]")) {
      tool.addEventListener("toggle", () => this.#plan(tool), { signal: this.signal });
    }
    if (this.querySelector(".r-main [name]")) this.#rehearseOnSight();
    const typedEarly = isEdited(this);
    const left = leftBehind(this, this.#result, linkedValues(this.id));
    const values = left?.values ?? { ...(typedEarly ? {} : this.#stats.recall()), ...linkedValues(this.id) };
    if (writeValues(this, values) || typedEarly) {
      this.#folding.arrange();
      this.#refresh();
    }
    if (left?.roll) this.#result.resume(left.roll.request, left.roll.reply);
  }

  /** @returns {import("./live.js").Actions} */
  get actions() {
    return { ...this.#result.actions, roll: () => this.submitted(), example: (button) => this.#tryExample(button) };
  }

  get instantActions() {
    return {
      share: () => this.#copyLink(INPUTS),
      "share-challenge": () => this.#copyGmLink(),
    };
  }

  /** @param {Control} [field] */
  submitted(field) {
    if (!this.#usesDice || field?.closest("[data-tool]") || this.#result.insist()) return;
    const request = { ...this.#request("roll"), faces: this.faces };
    const table = tableRequest(this);
    this.#result.run(table ? { ...table, inputs: request.inputs, faces: request.faces } : request);
  }

  /** @param {Control} field */
  edited(field) {
    const tool = /** @type {HTMLElement | null} */ (field.closest("[data-tool]"));
    if (tool) {
      this.#plan(tool);
    } else if (field.name === "faces") {
      showErrors(this, {}, '[name="faces"]');
      this.#result.clear();
    } else {
      this.#stats.edited(field);
      this.#refresh();
      if (this.#usesDice) this.#result.revise({ inputs: readValues(this, INPUTS) });
    }
  }

  /** Python is several times slower the first time through a rule, so that time is not left to the first edit. */
  #rehearseOnSight() {
    const done = new AbortController();
    const sight = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      done.abort();
      ask(this.#request("rehearse"), one(this, ".r-main"));
    });
    done.signal.addEventListener("abort", () => sight.disconnect());
    this.signal.addEventListener("abort", () => done.abort());
    watch(() => status.state === "ready" && sight.observe(this), done.signal);
  }

  get #usesDice() {
    return Boolean(control(this, "faces"));
  }

  /**
   * @template {"roll" | "odds" | "rehearse" | "sweep" | "cost"} Name
   * @param {Name} op
   * @returns {{op: Name} & OddsRequest}
   */
  #request(op, fields = INPUTS) {
    const mechanic = this.getAttribute("mechanic") ?? undefined;
    return { op, mechanic, rule: this.dataset.rule, sides: this.dataset.sides, inputs: readValues(this, fields) };
  }

  /** @param {HTMLElement} button Its dice go straight to Python, so that the next Roll is the reader's own. */
  #tryExample(button) {
    const { faces, ...inputs } = JSON.parse(button.dataset.inputs ?? "{}");
    this.#stats.disown();
    writeValues(this, { ...inputs, faces: "" });
    keepingInPlace(this, () => {
      showErrors(this, {});
      this.#folding.arrange();
    });
    this.#refresh();
    if (this.#usesDice) this.#result.run({ ...this.#request("roll"), faces, example: true });
  }

  /** Brings the odds, or the answer of a rule without dice, up to date with the inputs. */
  async #refresh() {
    if (this.dataset.table) return;
    const outputs = all(this, ".r-odds, .r-odds-detail");
    if (status.state !== "ready") {
      for (const output of outputs) output.dataset.stale = "";
      if (!this.#usesDice) this.#result.clear();
    }
    if (!this.#usesDice) this.#result.element.ariaBusy = "true";
    const asked = ask(this.#request("odds"), this);
    for (const tool of all(this, "[data-tool]")) this.#plan(tool);
    const reply = await asked;
    if (!reply) return;
    if (this.#stats.checked(reply.errors)) {
      this.#folding.arrange();
      this.#refresh();
      return;
    }
    if (!reply.errors) this.#updateLink();
    if (!this.#usesDice) return this.#result.show(reply);
    if (reply.hint) control(this, "faces")?.setAttribute("placeholder", reply.hint);
    keepingInPlace(this, () => {
      if (reply.hint) one(this, ".r-field--faces .r-hint").textContent = reply.order ?? "";
      const homeless = showErrors(this, reply.errors ?? {}, INPUTS);
      if (outputs[0]) fill(outputs[0], reply.html, homeless);
      if (outputs[1]) fill(outputs[1], homeless.length ? "" : reply.detail, []);
      this.#folding.showMistakes();
    });
  }

  /** A ruling that the GM has left alone stays out, so that the link follows the rulebook if that changes. */
  #copyGmLink() {
    const theirs = /** @type {Control[]} */ (all(this, `${INPUTS}:not([data-role="own"])`));
    const wrong = theirs.find((field) => field.hasAttribute("aria-invalid"));
    if (wrong) {
      wrong.focus();
      return confirmBriefly("No link was copied. Mend the marked field first.");
    }
    const set = theirs.filter((field) => field.dataset.role !== "ruling" || valueIn(field) !== builtValue(field));
    return this.#copyLink(set.map(({ id }) => `#${CSS.escape(id)}`).join() || ":not(*)");
  }

  /** @param {string} fields */
  #copyLink(fields) {
    return copy(withValues(new URL(`#${this.id}`, pageUrl()), this.id, readValues(this, fields)).href, "Link");
  }

  /** Keeps what the page's address carries in step with the controls, so that a reload does not undo a later change. */
  #updateLink() {
    const linked = linkedValues(this.id);
    const changed = Object.entries(readValues(this)).filter(([name, value]) => (linked[name] ?? value) !== value);
    if (!changed.length) return;
    history.replaceState(history.state, "", withValues(new URL(location.href), this.id, Object.fromEntries(changed)));
  }

  /** @param {HTMLElement} tool */
  async #plan(tool) {
    if (!tool.hasAttribute("open")) return;
    const reply = await ask(this.#request(/** @type {"sweep" | "cost"} */ (tool.dataset.tool), "[data-role]"), tool);
    if (!reply) return;
    const homeless = showErrors(tool, reply.errors ?? {});
    fill(one(tool, ".r-tool-output"), reply.html, homeless);
  }

  /** @param {Reply<"table">} reply */
  #shown({ marks }) {
    this.#folding.showMistakes();
    markRolled(this, marks);
  }
}

/**
 * While a field is wrong, the last answer is hidden but keeps its room, so that nothing jumps as the reader types.
 * @param {HTMLElement} output
 * @param {string | undefined} html
 * @param {string[]} messages
 */
function fill(output, html, messages) {
  if (messages.length) output.replaceChildren(make("p", { className: "r-note" }, messages.join(" ")));
  else if (html !== undefined) output.innerHTML = html;
  output.toggleAttribute("data-stale", html === undefined && !messages.length);
}

export class Inline extends LiveElement {
  /** Dice in an outcome's own sentence are announced by the result around them. */
  mount() {
    if (this.closest('[role="status"]')) one(this, ".r-result").role = null;
  }

  get actions() {
    const dice = this.getAttribute("dice") ?? "";
    return { roll: () => new Result(this).run(tableRequest(this) ?? { op: "roll", dice, inline: true }) };
  }
}
