/** What a live table's devices share, and what they keep to themselves. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { entry, importWeb } from "./browser.js";
import { deliver, devicesAtTable, exchange, random, snapshotFrom } from "./devices.js";

const { newKeys, newSecret, EventCodec } = await importWeb("live-table/encryption");
const { markSent, buildSnapshot } = await importWeb("live-table/send");
const { setDeviceValue, getDeviceValue } = await importWeb("storage/device");
const { addToLog, newestFirst, receivedEntries, logEntries, markUndone } = await importWeb("storage/records");
const { changeScene, readScene } = await importWeb("storage/scenes");
const { write } = await importWeb("storage/store");

test("under any loss, delay and repetition, all devices end the same and no change counts twice", () => {
  for (let seed = 1; seed <= 15; seed++) {
    const [pick, devices] = [random(seed), devicesAtTable(4)];
    const [inFlight, hits] = [[], devices.map(() => [])];
    let [damage, added, made] = [0, 0, 0];
    exchange(devices);
    for (let step = 0; step < 160; step++) {
      const at = pick(devices.length);
      const [device, action] = [devices[at], pick(10)];
      device();
      const hp = readScene("delve").fields["foes/1/hp"];
      if (action < 2) {
        const [id, points] = [`r${String(made++).padStart(3, "0")}`, 1 + pick(9)];
        changeScene("delve", { "foes/1/hp": [hp, hp - points, 0, 9999] });
        addToLog(entry(id, { who: `Player ${at}`, verdict: "Hit", time: 1000 * at + step })); // no two clocks agree
        hits[at].push({ id, points });
        damage += points;
      } else if (action === 2 && hits[at].length) {
        const { id, points } = hits[at].pop();
        changeScene("delve", { "foes/1/hp": [hp, hp + points, 0, 9999] });
        markUndone(id);
        damage -= points;
      } else if (action === 3) {
        changeScene("delve", { [`loot/${added++}/name`]: [null, "Coin"], mood: ["Calm", `Set at ${step}`] });
      } else if (action < 6) {
        inFlight.push(snapshotFrom(device));
        markSent(JSON.parse(inFlight.at(-1).text));
      } else if (inFlight.length) {
        deliver(device, inFlight[pick(inFlight.length)]); // it stays, to come again, or never comes at all
      }
    }
    exchange(devices);
    for (const message of inFlight) deliver(devices[pick(devices.length)], message);

    const ends = devices.map((device) => {
      device();
      const log = [...logEntries(), ...receivedEntries()]
        .sort(newestFirst)
        .map(({ id, undone }) => [id.slice(0, 4), undone]);
      return { scene: readScene("delve").fields, log, waiting: buildSnapshot(device()).requests };
    });
    for (const end of ends) assert.deepEqual(end, ends[0], `seed ${seed}`);
    const { scene, log } = ends[0];
    assert.equal(scene["foes/1/hp"], 5000 - damage, `seed ${seed}`);
    assert.deepEqual([Object.keys(scene).filter((path) => path.startsWith("loot")).length, log.length], [added, made]);
  }
});

test("players see each other's hits while the GM is away", () => {
  const [gm, ...players] = devicesAtTable(3);
  exchange([gm, ...players]);
  for (const player of players) {
    player();
    changeScene("delve", { "foes/1/hp": [5000, 4990, 0, 9999] });
  }
  exchange(players);
  assert.equal(readScene("delve").fields["foes/1/hp"], 4980);
});

test("a long time offline arrives whole, a part at a time", () => {
  const [gm, player] = devicesAtTable(2);
  exchange([gm, player]);
  for (let roll = 0; roll < 120; roll++) {
    addToLog(entry(`r${roll}`, { verdict: "Hit", lines: ["x".repeat(900)] }));
    changeScene("delve", { "foes/1/hp": [5000, 4999, 0, 9999], note: ["", "x".repeat(500)] });
  }
  for (let round = 0; round < 4; round++) {
    const message = snapshotFrom(player);
    assert.ok(message.text.length < 100_000);
    markSent(JSON.parse(message.text));
    deliver(gm, message);
    deliver(player, snapshotFrom(gm));
  }
  gm();
  assert.deepEqual([receivedEntries().length, readScene("delve").fields["foes/1/hp"]], [120, 4880]);
});

test("notes, edits, private rolls and what only this device can repeat stay on it", () => {
  const [, player] = devicesAtTable(2);
  player();
  const fields = { name: "Ash", "+notes": "SECRET", notes: "SECRET", "notes/1/name": "SECRET" };
  write("character:a", { version: 2, id: "a", game: "delve", fields });
  write("character:b", { version: 2, id: "b", game: "other", fields: { name: "SECRET" } });
  write("log:old", entry("old", { verdict: "SECRET" }));
  addToLog(entry("edit", { who: "Ash", what: "Notes: SECRET" }));
  addToLog(entry("open", { verdict: "Hit", again: { op: "SECRET" } }));
  setDeviceValue("privacy", { on: true });
  addToLog(entry("hidden", { verdict: "SECRET" }));
  markUndone("hidden");
  const { text } = snapshotFrom(player);
  assert.doesNotMatch(text, /SECRET/);
  assert.match(text, /"verdict":"Hit".*"name":"Ash"/);
});

test("the fields that Python lists as private for a game stay on the device, in any letter case", async (t) => {
  const { site } = await importWeb("runtime/site");
  site.privateFields.delve = ["diary", "gear/curse"];
  t.after(() => delete site.privateFields.delve);
  const [, player] = devicesAtTable(2);
  player();
  const shared = { name: "Ash", curse: "None", "gear/1/name": "Ring" };
  const fields = {
    ...shared,
    Diary: "SECRET",
    "diary/1/name": "SECRET",
    "gear/1/curse": "SECRET",
    "+private": "oath",
    oath: "SECRET",
  };
  write("character:a", { version: 2, id: "a", game: "delve", fields });
  assert.deepEqual(buildSnapshot(player()).sheet.fields, shared);
});

test("a player cannot set the turn or the difficulty, or take the scene past its limits", () => {
  const [gm, player] = devicesAtTable(2);
  const rows = Object.fromEntries(Array.from({ length: 101 }, (_, row) => [`foes/x${row}/name`, [null, "Rat"]]));
  const requests = [{ "+turn": [null, "me"] }, rows, { alarm: [0, 1] }].map((changes, at) => ({
    number: at + 1,
    changes,
  }));
  const { author, text } = snapshotFrom(player);
  deliver(gm, { author, text: JSON.stringify({ ...JSON.parse(text), requests, gm: { calls: [] } }) });
  assert.deepEqual(readScene("delve").fields, { "foes/1/name": "Wolf", "foes/1/hp": 5000, alarm: 1 });
  assert.equal(getDeviceValue("table-gm"), null);
});

test("an event opens only with the table's secret, and only as its author's", async () => {
  const secret = newSecret();
  const [mine, theirs, stranger] = await Promise.all(
    [secret, secret, newSecret()].map((each) => EventCodec.for({ secret: each, ...newKeys() })),
  );
  const event = await mine.sign(await mine.encrypt("Ash hits"), 1000);
  assert.equal(await theirs.decrypt(event), "Ash hits");
  await assert.rejects(stranger.decrypt(event));
  await assert.rejects(theirs.decrypt({ ...event, created_at: 1001 }), /forged/);
  await assert.rejects(mine.decrypt(await theirs.sign(event.content, 1000)));
});

test("the signing library is the pinned package's own file", () => {
  const text = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  assert.equal(text("roller/web/live-table/noble/secp256k1.js"), text("node_modules/@noble/secp256k1/index.js"));
});
