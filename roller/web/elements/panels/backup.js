/** <roller-backup>: exports and imports all saved data, and lists the stored characters. It needs no Python. */

import { exportEverything } from "../../page/data-warnings.js";
import { createButton, createElement, MountedElement, queryOne } from "../../page/dom.js";
import { pluralize } from "../../page/notices.js";
import { runChange } from "../../storage/commands.js";
import { getDeviceValue } from "../../storage/device.js";
import { visibleCharacters } from "../../storage/players-view.js";
import { onChange, unsavedReason } from "../../storage/store.js";
import { importFile } from "../../storage/transfer.js";
import { plainCharacter } from "../play/plain-character.js";

export class Backup extends MountedElement {
  connectedCallback() {
    const picker = /** @type {HTMLInputElement} */ (queryOne(this, "input"));
    queryOne(this, '[data-action="export"]').onclick = exportEverything;
    queryOne(this, '[data-action="import"]').onclick = () => picker.click();
    picker.onchange = async () => {
      const [file] = picker.files ?? [];
      if (file) queryOne(this, '[role="status"]').replaceChildren(...(await importAndSummarize(file)));
      picker.value = "";
    };
    onChange("exported", () => this.#showLastExport(), this.signal);
    onChange("character", () => this.#showStored(), this.signal);
    queryOne(this, "details").ontoggle = () => this.#showStored();
    this.#showLastExport();
  }

  #showStored() {
    const shown = queryOne(this, "details").hasAttribute("open") ? visibleCharacters().map(plainCharacter) : [];
    queryOne(this, '[data-slot="stored"]').replaceChildren(
      ...(shown.length ? shown : [createElement("p", {}, "None yet.")]),
    );
  }

  #showLastExport() {
    const { time = 0, changes = 0 } = getDeviceValue("exported") ?? {};
    const date = time && new Date(time).toLocaleDateString([], { dateStyle: "medium" });
    queryOne(this, '[data-slot="exported"]').textContent = date
      ? `Last exported on ${date}, with ${pluralize(changes, "change")} since.`
      : "You have not exported from this browser yet.";
  }
}

/**
 * Imports a file, and returns the paragraphs that report the result.
 * @param {File} file
 */
async function importAndSummarize(file) {
  try {
    const { added, conflictingScenes } = await importFile(file);
    /** @param {keyof StoredKinds} kind */
    const count = (kind) => added.filter((each) => each === kind).length;
    const parts = [
      pluralize(count("character"), "character"),
      count("scene") ? pluralize(count("scene"), "scene") : "",
      count("note") ? pluralize(count("note"), "note") : "",
      pluralize(count("log"), "log entry", "log entries"),
    ];
    const list = new Intl.ListFormat("en-GB").format(parts.filter(Boolean));
    const warning = unsavedReason() ? ` Storage is ${unsavedReason()}, so keep the file.` : "";
    const summary = createElement(
      "p",
      { className: "r-question" },
      `Imported ${list}. Nothing was replaced.${warning}`,
    );
    return [summary, ...conflictingScenes.map(sceneConflictPrompt)];
  } catch (error) {
    return [
      createElement("p", { className: "r-error" }, `Nothing was imported. ${/** @type {Error} */ (error).message}`),
    ];
  }
}

/**
 * Builds the offer to replace this device's scene with an imported one.
 * @param {SceneRecord} scene
 */
function sceneConflictPrompt(scene) {
  const take = createButton("Use the file's scene", async () => {
    const reply = await runChange({ op: "change", action: "scene", game: scene.id, for_scene: true, arriving: scene });
    offer.textContent = Object.values(reply?.errors ?? {})[0] ?? "The scene is now the file's. The log can undo that.";
  });
  const offer = createElement("p", {}, `The file has another scene for “${scene.id}”. Yours stays as it is. `, take);
  return offer;
}
