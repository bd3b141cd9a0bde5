/** What the GM's device keeps from the players: secret rows, and the rolls that would give them away. */
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { browser, entry, importWeb } from "./browser.js";

const { forgetSecrets, wouldLoseWork } = await importWeb("editions/forget");
const { moveTable } = await importWeb("live-table/membership");
const { ENTRY_FIELD } = await importWeb("protocol/constants");
const { site } = await importWeb("runtime/site");
const { deviceBackend } = await importWeb("storage/backends");
const { runChange } = await importWeb("storage/commands");
const { getDeviceValue, setDeviceValue } = await importWeb("storage/device");
const { rememberSecretGames } = await importWeb("storage/players-view");
const { allProposals } = await importWeb("storage/proposals");
const { setNote, updatePreference } = await importWeb("storage/records");
const { changeScene, readScene } = await importWeb("storage/scenes");
const { read, write } = await importWeb("storage/store");
const { exportText } = await importWeb("storage/transfer");

document.querySelector = () => null; // the page is a public one

const secretRow = (list, name) => ({ [`${list}/1/name`]: name, [`${list}/1/${ENTRY_FIELD}`]: "secret:abc" });
const EEL = { "foes/2/name": "Eel" };
const asChanges = (fields) => Object.fromEntries(Object.entries(fields).map(([path, value]) => [path, [null, value]]));

beforeEach(() => {
  browser.clear();
  Object.assign(site, { isGmEdition: true, publicSheets: ["marsh"], secretSheets: ["plot"] });
  rememberSecretGames();
  setDeviceValue("editions", { gm: "open", handouts: [] });
  changeScene("marsh", asChanges({ ...secretRow("foes", "Lurker"), ...EEL, "+turn": "foes/1/Lurker" }));
  write("character:a", { version: 2, id: "a", game: "marsh", fields: { name: "Ash", ...secretRow("gear", "Doom") } });
});

function seeWhatPlayersSee() {
  Object.assign(site, { isGmEdition: false, secretSheets: [] });
  setDeviceValue("editions", { gm: "paused", handouts: [] });
}

async function isLoggedAsSecret(request, logged, others = {}) {
  const backend = { ...deviceBackend, callPython: async () => ({ entry: entry("e", logged), ...others }) };
  await runChange({ op: "change", action: "edit", game: "marsh", ...request }, backend);
  return Boolean(read("log:e").secret);
}

test("a change is secret if it comes from a secret, or names or touches a secret row", async () => {
  const undoOf = (scene) => ({ undo: { character: "", game: "marsh", changes: {}, scene } });
  const arriving = asChanges(secretRow("allies", "Spy"));
  assert.equal(await isLoggedAsSecret({}, { what: "Eel bites" }), false);
  assert.equal(await isLoggedAsSecret({}, { what: "Lurker bites" }), true);
  assert.equal(await isLoggedAsSecret({}, undoOf({ "foes/1/notes": ["", "Sleeps"] })), true);
  assert.equal(await isLoggedAsSecret({}, undoOf(arriving), { scene: arriving }), true);
  assert.equal(await isLoggedAsSecret({ id: "a" }, { what: "Cast Doom" }), true);
  assert.equal(await isLoggedAsSecret({ game: "plot" }, {}), true);
  assert.equal(await isLoggedAsSecret({ secret: true }, {}), true);
});

test("the players' view neither shows nor exports a secret enemy, and keeps it for the GM", () => {
  seeWhatPlayersSee();
  assert.deepEqual(readScene("marsh").fields, EEL);
  assert.doesNotMatch(exportText(), /Lurker/);
  changeScene("marsh", { "foes/2/name": ["Eel", "Pike"] });
  site.isGmEdition = true;
  assert.equal(readScene("marsh").fields["foes/1/name"], "Lurker");
});

test("at a live table the players have seen the enemies, so they stay and their rolls are shared", async () => {
  setDeviceValue("table", { game: "marsh", me: "gm", gm: "gm" });
  assert.equal(await isLoggedAsSecret({}, { what: "Lurker bites" }), false);
  forgetSecrets();
  seeWhatPlayersSee();
  assert.equal(readScene("marsh").fields["foes/1/name"], "Lurker");
});

test("locking removes secret rows and unfinished rolls, even at another GM's table", async () => {
  await isLoggedAsSecret({ action: "move", game: "plot", for_scene: true }, {}, { waiting: "answer", html: "hushed" });
  assert.match(JSON.stringify(browser.items), /hushed/);
  setDeviceValue("table", { game: "marsh", me: "player", gm: "gm" });
  forgetSecrets();
  assert.doesNotMatch(JSON.stringify(browser.items), /Lurker|Doom|hushed/);
  assert.deepEqual([read("scene:marsh").fields, read("character:a").fields], [EEL, { name: "Ash" }]);
});

test("the players' view neither shows nor exports a character's secret row, and an edit there keeps it", async () => {
  seeWhatPlayersSee();
  assert.doesNotMatch(JSON.stringify(deviceBackend.characters()) + exportText(), /Doom/);
  const callPython = async ({ character }) => {
    assert.deepEqual(character.fields, { name: "Ash" });
    return { save: { ...character, fields: { name: "Oak" } } };
  };
  await runChange({ op: "change", action: "edit", game: "marsh", id: "a" }, { ...deviceBackend, callPython });
  assert.deepEqual(read("character:a").fields, { name: "Oak", ...secretRow("gear", "Doom") });
});

test("the change that a secret enemy offers stays secret, even after the enemy has gone", async () => {
  const proposals = [{ id: "e", game: "marsh", to: "a", who: "GM", what: "Bite: Lurker", by: { hp: -1 }, values: {} }];
  await isLoggedAsSecret({}, { what: "Bite: Lurker" }, { proposals });
  write("scene:marsh", null);
  assert.equal(allProposals(deviceBackend).length, 1);
  assert.equal(await isLoggedAsSecret({ action: "accept", proposal: "e" }, { what: "Accepted Bite: Lurker" }), true);
  seeWhatPlayersSee();
  assert.deepEqual(allProposals(deviceBackend), []);
  forgetSecrets();
  assert.doesNotMatch(JSON.stringify(browser.items), /Lurker/);
});

function playTheSecretGame() {
  write("character:b", { version: 2, id: "b", game: "plot", fields: { name: "Spy" } });
  changeScene("plot", asChanges(EEL));
  setNote("plot", "Spy");
  updatePreference("selected", { marsh: "a", plot: "b" });
  setDeviceValue("settings:plot", { dc: "9" });
  setDeviceValue("typed:plot:b", { name: "Spy" });
}

test("a secret game's records are out of the players' view and its export, and locking removes them", () => {
  assert.equal(wouldLoseWork(), false);
  playTheSecretGame();
  assert.match(exportText(), /Spy/);
  seeWhatPlayersSee();
  assert.doesNotMatch(JSON.stringify(deviceBackend.characters()) + exportText(), /plot|Spy/);
  assert.equal(wouldLoseWork(), true);
  forgetSecrets();
  assert.doesNotMatch(JSON.stringify(browser.items), /plot|Spy/);
  assert.deepEqual(read("preference:selected").values, { marsh: "a" });
});

test("a secret game that has since been published keeps its records", () => {
  playTheSecretGame();
  seeWhatPlayersSee();
  site.publicSheets = ["marsh", "plot"];
  forgetSecrets();
  assert.equal(deviceBackend.characters().at(-1).fields.name, "Spy");
});

test("a table that moves to another game keeps the handouts that were given", () => {
  setDeviceValue("table", { game: "marsh", me: "gm", gm: "gm" });
  setDeviceValue("table-gm", { handouts: ["key"] });
  moveTable("delve", "");
  assert.deepEqual(getDeviceValue("table-gm").handouts, ["key"]);
});

test("a character that is deleted in the players' view can be brought back whole, from a secret entry", async () => {
  seeWhatPlayersSee();
  const callPython = async ({ character }) => {
    const changes = Object.fromEntries(Object.entries(character.fields).map(([path, value]) => [path, [value, null]]));
    return { remove: "a", entry: entry("e", { undo: { character: "a", game: "marsh", changes } }) };
  };
  const realCall = deviceBackend.callPython;
  deviceBackend.callPython = callPython;
  await runChange({ op: "change", action: "delete", game: "marsh", id: "a" });
  deviceBackend.callPython = realCall;
  const { undo, secret } = read("log:e");
  assert.deepEqual([undo.changes["gear/1/name"], secret], [["Doom", null], true]);
});
