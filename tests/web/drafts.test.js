import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { browser } from "./browser.js";

let session = {};
const methods = {
  getItem: (key) => session[key] ?? null,
  setItem: (key, text) => Object.assign(session, { [key]: text }),
  removeItem: (key) => delete session[key],
};
globalThis.sessionStorage = new Proxy(
  {},
  {
    get: (_, name) => methods[name],
    ownKeys: () => Object.keys(session),
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  },
);

const { Drafts } = await import("../../roller/web/elements/calculators/drafts.js");
const { setTabValue, updateSavedValues } = await import("../../roller/web/elements/calculators/saved-values.js");
const { forgetSecrets, forgetThisTab } = await import("../../roller/web/editions/forget.js");
const { site } = await import("../../roller/web/runtime/site.js");
const { setDeviceValue } = await import("../../roller/web/storage/device.js");
const { updatePreference } = await import("../../roller/web/storage/records.js");

const load = (tab) => new Drafts(["stock", "starting point"], tab);
const everything = (drafts) => [drafts.text, ...drafts.others];

beforeEach(() => {
  browser.clear();
  session = {};
  site.isGmEdition = false;
});

test("two tabs keep their own drafts, and a third finds both", () => {
  const first = load("first");
  for (const text of ["a", "ab"]) first.edit(text);
  const second = load("second");
  assert.equal(second.text, "ab");
  for (const text of ["x", "xy"]) second.edit(text);
  assert.deepEqual(everything(load("first")), ["ab", "xy"]);
  load("first").edit("abc");
  assert.deepEqual(everything(load("second")), ["xy", "abc"]);
  assert.deepEqual(everything(load("third")), ["abc", "xy"]);
});

test("drafts that a released version stored all open, and only the deleted one goes", () => {
  updatePreference("workbench", { block: "one", from: "", earlier: "two", more: '["three"]' });
  const drafts = load("tab");
  drafts.open("from a link");
  assert.deepEqual(everything(drafts), ["from a link", "one", "two", "three"]);
  drafts.openNext();
  drafts.delete();
  assert.deepEqual(everything(load("another")), ["two", "three", "from a link"]);
});

test("what is typed in the GM's edition stays there, and locking removes it for good", () => {
  const stored = () => JSON.stringify([browser.items, session]);
  const type = () => {
    load("tab").edit("secret draft");
    updateSavedValues("game.secret-rule", { stat: "3" });
    setTabValue("secret page", { values: {} });
  };
  load("tab").edit("public");
  setDeviceValue("editions", { gm: "open" });
  site.isGmEdition = true;
  type();
  assert.deepEqual(everything(load("tab")), ["secret draft", "public"]);
  site.isGmEdition = false;
  assert.deepEqual(everything(load("tab")), ["public"]);

  site.isGmEdition = true;
  setDeviceValue("editions", null);
  forgetSecrets();
  forgetThisTab();
  type(); // the page runs until it has reloaded
  assert.doesNotMatch(stored(), /secret/);
  assert.match(stored(), /public/);
});
