/** <roller-backup>: everything to a file and back, and the characters to read. It works with no Python. */
import { MountedElement, make, makeButton, one } from "../page/dom.js";
import { counted } from "../page/notices.js";
import { exportEverything } from "../page/safekeeping.js";
import { change } from "../storage/commands.js";
import { onDevice } from "../storage/device.js";
import { records } from "../storage/records.js";
import { onChange, whyHeld } from "../storage/store.js";
import { importFile } from "../storage/transfer.js";
import { plainCharacter } from "./plain-character.js";

export class Backup extends MountedElement {
  connectedCallback() {
    const picker = /** @type {HTMLInputElement} */ (one(this, "input"));
    one(this, '[data-action="export"]').onclick = exportEverything;
    one(this, '[data-action="import"]').onclick = () => picker.click();
    picker.onchange = async () => {
      const [file] = picker.files ?? [];
      if (file) one(this, '[role="status"]').replaceChildren(...(await imported(file)));
      picker.value = "";
    };
    onChange("exported", () => this.#showLastExport(), this.signal);
    onChange("character", () => this.#showStored(), this.signal);
    one(this, "details").ontoggle = () => this.#showStored();
    this.#showLastExport();
  }

  #showStored() {
    const shown = one(this, "details").hasAttribute("open") ? records("character").map(plainCharacter) : [];
    one(this, '[data-slot="stored"]').replaceChildren(...(shown.length ? shown : [make("p", {}, "None yet.")]));
  }

  #showLastExport() {
    const { time = 0, changes = 0 } = onDevice("exported") ?? {};
    const date = time && new Date(time).toLocaleDateString([], { dateStyle: "medium" });
    one(this, '[data-slot="exported"]').textContent = date
      ? `Last exported on ${date}, with ${counted(changes, "change")} since.`
      : "You have not exported from this browser yet.";
  }
}

/** @param {File} file */
async function imported(file) {
  try {
    const { added, setAside } = await importFile(file);
    /** @param {keyof StoredKinds} kind */
    const count = (kind) => added.filter((each) => each === kind).length;
    const parts = [
      counted(count("character"), "character"),
      count("scene") ? counted(count("scene"), "scene") : "",
      count("note") ? counted(count("note"), "note") : "",
      counted(count("log"), "log entry", "log entries"),
    ];
    const list = new Intl.ListFormat("en-GB").format(parts.filter(Boolean));
    const warning = whyHeld() ? ` Storage is ${whyHeld()}, so keep the file.` : "";
    const summary = make("p", { className: "r-question" }, `Imported ${list}. Nothing was replaced.${warning}`);
    return [summary, ...setAside.map(offerScene)];
  } catch (error) {
    return [make("p", { className: "r-error" }, `Nothing was imported. ${/** @type {Error} */ (error).message}`)];
  }
}

/** @param {SceneRecord} scene */
function offerScene(scene) {
  const take = makeButton("Use the file's scene", async () => {
    const reply = await change({ op: "change", action: "scene", game: scene.id, for_scene: true, arriving: scene });
    offer.textContent = Object.values(reply?.errors ?? {})[0] ?? "The scene is now the file's. The log can undo that.";
  });
  const offer = make("p", {}, `The file has another scene for “${scene.id}”. Yours stays as it is. `, take);
  return offer;
}
