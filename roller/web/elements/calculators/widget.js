/** <roller-widget>: a calculator, or the roller of a table. <roller-inline>: dice in a sentence. */

import { createElement, queryAll, queryOne, withScrollAnchor } from "../../page/dom.js";
import { showToast } from "../../page/notices.js";
import { copyToClipboard, linkedValues, pageUrl, withValues } from "../../page/sharing.js";
import { callPython, status, watchStatus } from "../../runtime/python.js";
import {
  controlValue,
  findControl,
  initialValue,
  isEdited,
  readValues,
  showErrors,
  writeValues,
} from "../common/controls.js";
import { PythonElement } from "../common/python-element.js";
import { Result } from "../common/result.js";
import { Folding } from "./folding.js";
import { RememberedStats } from "./remembered-stats.js";
import { markRolled, tableRequest } from "./table.js";
import { restoreWidgetState } from "./widget-state.js";

const INPUTS = '[data-role]:not([name^="plan-"])';
/** The name under which a link lists the planning tools that are open. The dash keeps it apart from any input's. */
const OPEN_TOOLS = "open-tools";

export class Widget extends PythonElement {
  #result = /** @type {Result} */ (/** @type {unknown} */ (null));
  #folding = /** @type {Folding} */ (/** @type {unknown} */ (null));
  #stats = /** @type {RememberedStats} */ (/** @type {unknown} */ (null));

  mount() {
    this.#folding ??= new Folding(this);
    this.#stats ??= new RememberedStats(this);
    this.#result = new Result(this, {
      fields: `${INPUTS}, [name="faces"]`,
      onShown: (reply) => this.#onResultShown(reply),
    });
    for (const tool of queryAll(this, "[data-tool]")) {
      tool.addEventListener("toggle", () => this.#updateTool(tool), { signal: this.signal });
    }
    if (this.querySelector(".r-main [name]")) this.#warmUpWhenVisible();
    const typedEarly = isEdited(this);
    const linked = linkedValues(this.id);
    const saved = restoreWidgetState(this, this.#result, linked, () => this.#stats.read());
    const values = saved?.values ?? { ...(typedEarly ? {} : this.#stats.load()), ...linked };
    if (writeValues(this, values) || typedEarly) {
      this.#folding.arrange();
      this.#refresh();
    }
    this.#openTools(linked[OPEN_TOOLS]?.split(" ") ?? []);
    if (saved?.roll) this.#result.resume(saved.roll.request, saved.roll.reply);
  }

  /** @returns {import("../common/python-element.js").Actions} */
  get actions() {
    return { ...this.#result.actions, roll: () => this.submitted(), example: (button) => this.#tryExample(button) };
  }

  get instantActions() {
    return {
      share: () => this.#copyLink(this.#valuesForLink),
      "share-challenge": () => this.#copyGmLink(),
    };
  }

  /** @param {Control} [field] */
  submitted(field) {
    if (!this.#usesDice || field?.closest("[data-tool]") || this.#result.focusOpenQuestion()) return;
    const request = { ...this.#request("roll"), faces: this.faces };
    const table = tableRequest(this);
    this.#result.run(table ? { ...table, inputs: request.inputs, faces: request.faces } : request);
  }

  /** Returns the inputs that are good for one roll to their defaults. The result stays, and says what they were. */
  #resetOnceInputs() {
    const fields = /** @type {Control[]} */ (queryAll(this, "[data-once]"));
    const defaults = Object.fromEntries(fields.map(({ name, dataset }) => [name, dataset.once ?? ""]));
    if (!writeValues(this, defaults)) return;
    for (const field of fields) this.#stats.edited(field);
    this.#refresh();
  }

  /** @param {Control} field */
  edited(field) {
    const tool = /** @type {HTMLElement | null} */ (field.closest("[data-tool]"));
    if (tool) {
      this.#updateTool(tool);
      this.#updateLink();
    } else if (field.name === "faces") {
      showErrors(this, {}, '[name="faces"]');
      this.#result.clear();
      this.#updateLink();
    } else {
      this.#stats.edited(field);
      this.#refresh();
      if (this.#usesDice) this.#result.revise({ inputs: readValues(this, INPUTS) });
    }
  }

  /** Runs the rule once when the calculator scrolls into view, because Python's first run is several times slower. */
  #warmUpWhenVisible() {
    const done = new AbortController();
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      done.abort();
      callPython(this.#request("warm-up"), queryOne(this, ".r-main"));
    });
    done.signal.addEventListener("abort", () => observer.disconnect());
    this.signal.addEventListener("abort", () => done.abort());
    watchStatus(() => {
      if (status.state === "ready") observer.observe(this);
    }, done.signal);
  }

  get #usesDice() {
    return Boolean(findControl(this, "faces"));
  }

  /**
   * Builds a request from the calculator's inputs.
   * @template {"roll" | "odds" | "warm-up" | "sweep" | "cost"} Name
   * @param {Name} op
   * @returns {{op: Name} & OddsRequest}
   */
  #request(op, fields = INPUTS) {
    const mechanic = this.getAttribute("mechanic") ?? undefined;
    return { op, mechanic, rule: this.dataset.rule, sides: this.dataset.sides, inputs: readValues(this, fields) };
  }

  /**
   * Fills in an example and rolls it. Its dice are not put in the field, so the next roll is random.
   * @param {HTMLElement} button
   */
  #tryExample(button) {
    const { faces, ...inputs } = JSON.parse(button.dataset.inputs ?? "{}");
    this.#stats.forgetEdits();
    writeValues(this, { ...inputs, faces: "" });
    withScrollAnchor(this, () => {
      showErrors(this, {});
      this.#folding.arrange();
    });
    this.#refresh();
    if (this.#usesDice) this.#result.run({ ...this.#request("roll"), faces, example: true });
  }

  /** Brings the odds, or the answer of a rule without dice, up to date with the inputs. */
  async #refresh() {
    if (this.dataset.table) return;
    const outputs = queryAll(this, ".r-odds, .r-odds-detail");
    if (status.state !== "ready") {
      for (const output of outputs) output.dataset.stale = "";
      if (!this.#usesDice) this.#result.clear();
    }
    if (!this.#usesDice) this.#result.element.ariaBusy = "true";
    const asked = this.askFor(outputs, this.#request("odds"));
    for (const tool of queryAll(this, "[data-tool]")) this.#updateTool(tool);
    const reply = await asked;
    if (!reply) return;
    if (this.#stats.applyValidation(reply.errors)) {
      this.#folding.arrange();
      this.#refresh();
      return;
    }
    if (!reply.errors) this.#updateLink();
    if (!this.#usesDice) return this.#result.show(reply);
    if (reply.hint) findControl(this, "faces")?.setAttribute("placeholder", reply.hint);
    withScrollAnchor(this, () => {
      if (reply.hint) queryOne(this, ".r-field--faces .r-hint").textContent = reply.order ?? "";
      const unplacedErrors = showErrors(this, reply.errors ?? {}, INPUTS);
      if (outputs[0]) showOutput(outputs[0], reply.html, unplacedErrors);
      if (outputs[1]) showOutput(outputs[1], unplacedErrors.length ? "" : reply.detail, []);
      this.#folding.showInvalidFields();
    });
  }

  /** Copies a link with the GM's inputs. Unchanged rulings are left out, so the link follows the rulebook. */
  #copyGmLink() {
    const gmFields = /** @type {Control[]} */ (queryAll(this, `${INPUTS}:not([data-role="own"])`));
    const invalid = gmFields.find((field) => field.hasAttribute("aria-invalid"));
    if (invalid) {
      invalid.focus();
      return showToast("No link was copied. Fix the marked field first.");
    }
    const set = gmFields.filter(
      (field) => field.dataset.role !== "ruling" || controlValue(field) !== initialValue(field),
    );
    return this.#copyLink(Object.fromEntries(set.map((field) => [field.name, controlValue(field)])));
  }

  /**
   * The inputs, with any typed dice and the planning tools that are open.
   * @returns {Values}
   */
  get #valuesForLink() {
    const values = readValues(this, `${INPUTS}, [data-tool][open] [data-role]`);
    const tools = queryAll(this, "[data-tool][open]").map((tool) => tool.dataset.tool);
    if (this.faces) values.faces = this.faces;
    if (tools.length) values[OPEN_TOOLS] = tools.join(" ");
    return values;
  }

  /**
   * Opens planning tools, and any fold that they are in.
   * @param {string[]} names
   */
  #openTools(names) {
    for (const tool of queryAll(this, "[data-tool]")) {
      if (!names.includes(tool.dataset.tool ?? "")) continue;
      tool.setAttribute("open", "");
      tool.closest(".r-more")?.setAttribute("open", "");
    }
  }

  /**
   * Copies a link with these values. On the workbench it has to carry the draft too.
   * @param {Values} values
   */
  #copyLink(values) {
    const url = withValues(new URL(`#${this.id}`, pageUrl()), this.id, values);
    const workbench = /** @type {import("./workbench.js").Workbench | null} */ (this.closest("roller-workbench"));
    return workbench ? workbench.copyDraftLink(url) : copyToClipboard(url.href, "Link");
  }

  /** Keeps what the page's address carries in step with the controls, so that a reload does not undo a later change. */
  #updateLink() {
    const linked = linkedValues(this.id);
    const values = Object.entries(readValues(this, "[name]"));
    const changed = values.filter(([name, value]) => (linked[name] ?? value) !== value);
    if (!changed.length) return;
    history.replaceState(history.state, "", withValues(new URL(location.href), this.id, Object.fromEntries(changed)));
  }

  /**
   * Updates a planning tool's output, if it is open.
   * @param {HTMLElement} tool
   */
  async #updateTool(tool) {
    if (!tool.hasAttribute("open")) return;
    const output = queryOne(tool, ".r-tool-output");
    const request = this.#request(/** @type {"sweep" | "cost"} */ (tool.dataset.tool), "[data-role]");
    const reply = await this.askFor([output], request, tool);
    if (!reply) return;
    const unplacedErrors = showErrors(tool, reply.errors ?? {});
    showOutput(output, reply.html, unplacedErrors);
  }

  /**
   * Shows invalid fields, highlights the rolled rows, and resets what a finished roll has used up.
   * @param {Reply<"table">} reply
   */
  #onResultShown({ marks, entry }) {
    if (entry) this.#resetOnceInputs();
    this.#folding.showInvalidFields();
    markRolled(this, marks);
  }
}

/**
 * Shows HTML or error messages in an output.
 * While a field is invalid the last output is hidden but keeps its space, so that the page does not jump.
 * @param {HTMLElement} output
 * @param {string | undefined} html
 * @param {string[]} messages
 */
function showOutput(output, html, messages) {
  if (messages.length) output.replaceChildren(createElement("p", { className: "r-note" }, messages.join(" ")));
  else if (html !== undefined) output.innerHTML = html;
  output.toggleAttribute("data-stale", html === undefined && !messages.length);
}

/** <roller-inline>: dice in a sentence. */
export class Inline extends PythonElement {
  mount() {
    // Dice in an outcome's own sentence are announced by the result around them.
    if (this.closest('[role="status"]')) queryOne(this, ".r-result").role = null;
  }

  get actions() {
    const dice = this.getAttribute("dice") ?? "";
    return { roll: () => new Result(this).run(tableRequest(this) ?? { op: "roll", dice, inline: true }) };
  }
}
