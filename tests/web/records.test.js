import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { browser, entry, importWeb } from "./browser.js";

const { deviceBackend } = await importWeb("storage/backends");
const { runChange } = await importWeb("storage/commands");
const { setDeviceValue } = await importWeb("storage/device");
const { parseRecord } = await importWeb("storage/formats");
const { addToLog, logEntries, markUndone, onLog } = await importWeb("storage/records");
const { changeScene, readScene } = await importWeb("storage/scenes");
const { exportText, importFile } = await importWeb("storage/transfer");
const { parseLinks } = await importWeb("elements/play/links");
const { sessionLuck } = await importWeb("elements/panels/luck");

const ash = { version: 2, id: "a", game: "dread", fields: { name: "Ash" } };
const link = (kind, record) =>
  `https://a.example/#${kind}=${Buffer.from(JSON.stringify(record)).toString("base64url")}`;
const manyRows = Object.fromEntries(Array.from({ length: 101 }, (_, row) => [`foes/${row}/name`, ""]));

beforeEach(browser.clear);

test("a record is refused with its cause", () => {
  for (const [wrong, cause] of [
    [{ version: 3 }, /newer rulebook/],
    [{ id: "../a" }, /"id"/],
    [{ fields: { name: [] } }, /"fields"/],
    [{ fields: manyRows }, /100 rows/],
  ]) {
    assert.throws(() => parseRecord("character", { ...ash, ...wrong }), cause);
  }
  assert.throws(() => parseRecord("log", entry("a", { luck: { chance: 2, won: true } })), /"luck"/);
});

test("links that run together are all read, and a damaged one says so", () => {
  const found = parseLinks("character", link("character", ash) + link("character", { ...ash, id: "b" }));
  assert.deepEqual(
    found.map(({ record }) => record.id),
    ["a", "b"],
  );
  for (const scene of [[], {}, { fields: { a: [] } }, { fields: manyRows }]) {
    assert.match(parseLinks("scene", link("scene", scene))[0].problem, /Ask for a new link/);
  }
});

test("the log keeps its newest entries in order whatever the clock says, and tells its listeners", () => {
  const events = [];
  for (const event of ["added", "undone", "removed"]) onLog(event, ({ id }) => events.push(`${event} ${id}`));
  for (const [at, id] of [..."abcdef"].entries()) addToLog(entry(id, { time: 100 - at }));
  markUndone("f");
  assert.equal(
    logEntries()
      .map(({ id }) => id)
      .join(""),
    "fedcb",
  );
  assert.deepEqual(events.slice(-3), ["removed a", "added f", "undone f"]);
});

test("a change to the scene that another tab overwrites is made again, once", async () => {
  changeScene("delve", { alarm: [0, 1, 0, 6] });
  const [key] = Object.keys(browser.items);
  const theirs = { version: 2, id: "delve", fields: { alarm: 2 }, applied: { "tab-other": 1 }, revision: 1 };
  await browser.writeElsewhere(key, JSON.stringify(theirs));
  await browser.writeElsewhere(key, browser.items[key]);
  assert.deepEqual(readScene("delve").fields, { alarm: 3 });
  assert.deepEqual(JSON.parse(exportText()).scenes, [{ version: 2, id: "delve", fields: { alarm: 3 } }]);
});

test("a file is stored whole, or where it does not fit, not at all", async () => {
  const text = readFileSync(new URL("../play/version-1.json", import.meta.url), "utf8");
  addToLog(entry("mine"));
  const before = { ...browser.items };
  browser.room = text.length / 4;
  await assert.rejects(importFile(new Blob([text])), /no room/);
  assert.deepEqual({ ...browser.items }, before);
  browser.room = text.length * 2;
  await importFile(new Blob([text]));
  assert.equal(JSON.parse(exportText()).characters.length, JSON.parse(text).characters.length);
});

test("the evening's luck leaves out what was undone, and what came before a long break", () => {
  const roll = (who, hours, won, undone = false) =>
    entry("a", { who, time: hours * 3600_000, undone, luck: { chance: 0.25, won } });
  const rolls = [roll("Ash", 1, true), roll("Ash", 20, false), roll("Bo", 21, true), roll("Bo", 22, true, true)];
  assert.deepEqual(sessionLuck([...rolls, roll("Ash", 23, false), entry("edit")]), [
    { who: "Bo", rolls: 1, won: 1, expected: 0.25 },
    { who: "Ash", rolls: 2, won: 0, expected: 0.5 },
  ]);
});

test("a bad file is refused whole, with its cause", async () => {
  const text = readFileSync(new URL("../play/version-1.json", import.meta.url), "utf8");
  const changed = (change) => JSON.stringify({ ...JSON.parse(text), ...change });
  for (const [content, cause] of [
    ["", /not complete JSON/],
    [text.slice(0, 900), /not complete JSON/],
    ["[".repeat(3000) + "]".repeat(3000), /nested too deeply/],
    [" ".repeat(20_000_001), /too large/],
    [Buffer.from(`\ufeff${text}`, "utf16le"), /not UTF-8/],
    ["null", /not a rulebook export/],
    [changed({ characters: [ash, { ...ash, fields: { name: ["Ash"] } }] }), /Item 2 of "characters"/],
    [changed({ version: 3 }), /newer rulebook/],
    [changed({ log: [entry("b", { time: "today" })] }), /"time"/],
  ]) {
    await assert.rejects(importFile(new Blob([content])), cause);
  }
  assert.deepEqual({ ...browser.items }, {});
});

test("at a live table, the GM's own characters are targets on the screen but not on a sheet", async () => {
  document.querySelector = () => null; // the page is a public one
  deviceBackend.write("character:a", ash);
  async function targets(request) {
    const backend = { ...deviceBackend, callPython: async ({ characters }) => ({ characters }) };
    return (await runChange({ op: "change", action: "move", game: "dread", ...request }, backend)).characters.length;
  }
  assert.equal(await targets({ id: "a" }), 1);
  setDeviceValue("table", { game: "dread", me: "gm", gm: "gm" });
  assert.deepEqual([await targets({ id: "a" }), await targets({ for_scene: true })], [0, 1]);
});
