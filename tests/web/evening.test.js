/** A whole evening at a live table: offered changes, leaving, changing game, seats and the log. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { entry, importWeb } from "./browser.js";
import { deliver, devicesAtTable, exchange, random, snapshotFrom } from "./devices.js";

const { EventCodec } = await importWeb("live-table/encryption");
const { leaveTable, moveTable } = await importWeb("live-table/membership");
const { isRefused, removePlayer, takenSeats } = await importWeb("live-table/seats");
const { markSent } = await importWeb("live-table/send");
const { deviceBackend } = await importWeb("storage/backends");
const { storeChanges } = await importWeb("storage/commands");
const { deviceEntries, getDeviceValue, setDeviceValue } = await importWeb("storage/device");
const { allProposals, ownProposals, waitingProposals, withdrawProposals } = await importWeb("storage/proposals");
const { addToLog, receivedEntries } = await importWeb("storage/records");
const { withChanges } = await importWeb("storage/scene-changes");
const { changeScene, readScene } = await importWeb("storage/scenes");
const { read, write } = await importWeb("storage/store");
const { deviceId, guests } = await importWeb("storage/live-table");
const { exportText } = await importWeb("storage/transfer");

EventCodec.for = () => new Promise(() => {}); // no device has a signal, so a last snapshot stays in its storage
globalThis.navigator ??= {};
const GAMES = ["delve", "heist"];
const character = (id, game, fields) => ({ version: 2, id, game, fields });
const proposal = (id, to, game, hp) => ({ id, to, game, who: "GM", what: "Bite", by: { hp }, values: {} });
const waiting = () => waitingProposals(deviceBackend);

/** Stores what Python's "accept" returns, which tests/play/test_fights.py checks. */
function accept({ id, to, game, by }) {
  const { fields } = read(`character:${to}`);
  const offered = allProposals(deviceBackend).map((each) => each.id);
  const answered = (fields["+answered"] ?? "").split(" ").filter((each) => offered.includes(each));
  const save = character(to, game, { hp: fields.hp + by.hp, "+answered": [...answered, id].join(" ") });
  storeChanges(game, { save });
}

/** Leaves the table, and returns the last snapshot, which the device keeps until a relay takes it. */
function leave(device) {
  const { me } = device();
  leaveTable();
  const [[, { snapshot }]] = deviceEntries("farewell");
  return { author: me, text: JSON.stringify(snapshot) };
}

test("under any loss, delay and repetition, offers count once, leavers are heard and each game keeps its scene", () => {
  const totals = { offers: 0, leavers: 0, moves: 0 };
  for (let seed = 1; seed <= 12; seed++) {
    const [pick, devices] = [random(seed), devicesAtTable(5)];
    const [gm] = devices;
    changeScene("heist", { "foes/1/name": [null, "Guard"], "foes/1/hp": [null, 5000] });
    for (const [at, device] of devices.entries()) {
      device();
      for (const game of at ? GAMES : []) write(`character:${game}${at}`, character(`${game}${at}`, game, { hp: 0 }));
    }
    exchange(devices);
    const [present, inFlight, farewells] = [[...devices], [], []];
    const [damage, offered, rolls] = [{ delve: 0, heist: 0 }, {}, []];
    for (let step = 0; step < 220; step++) {
      const device = present[pick(present.length)];
      const [action, { game }] = [pick(40), device()];
      if (action < 6) {
        const [hp, points] = [readScene(game).fields["foes/1/hp"], 1 + pick(9)];
        const scene = { "foes/1/hp": [hp, hp - points, 0, 9999] };
        storeChanges(game, { scene, entry: entry(`r${step}`, { who: "Someone", verdict: "Hit" }) });
        damage[game] += points;
        if (device !== gm) rolls.push(`r${step}`);
      } else if (action < 11 && guests(game).length) {
        const [to, points] = [guests(game)[pick(guests(game).length)].sheet.id, 1 + pick(9)];
        storeChanges(game, { proposals: [proposal(`p${step}`, to, game, points)] });
        offered[to] = (offered[to] ?? 0) + points;
        totals.offers += 1;
      } else if (action < 16 && waiting().length) {
        accept(waiting()[pick(waiting().length)]);
      } else if (action === 16 && device !== gm && present.length > 3 && step > 80) {
        present.splice(present.indexOf(device), 1);
        farewells.push(leave(device));
        inFlight.push(farewells.at(-1));
        totals.leavers += 1;
      } else if (action < 20 && device === gm) {
        moveTable(GAMES[pick(2)], "");
        totals.moves += 1;
      } else if (action < 28) {
        inFlight.push(snapshotFrom(device));
        markSent(JSON.parse(inFlight.at(-1).text));
      } else if (inFlight.length) {
        deliver(device, inFlight[inFlight.length - 1 - pick(Math.min(inFlight.length, 12))]);
      }
    }
    for (const message of farewells) for (const device of present) deliver(device, message);
    exchange(present);
    for (const device of present) {
      device();
      while (waiting().length) accept(waiting()[0]);
    }
    exchange(present);
    for (const message of inFlight) for (const device of present) deliver(device, message);

    const { game } = gm();
    for (const each of GAMES) assert.equal(readScene(each).fields["foes/1/hp"], 5000 - damage[each], `seed ${seed}`);
    assert.deepEqual(
      receivedEntries()
        .map(({ id }) => id.split("-")[0])
        .sort(),
      rolls.sort(),
      `seed ${seed}`,
    );
    assert.equal(guests(game).length, present.length - 1, `seed ${seed}`);
    for (const [at, device] of devices.entries()) {
      if (!at || !present.includes(device)) continue;
      assert.deepEqual([device().game, readScene(game).fields["foes/1/hp"]], [game, 5000 - damage[game]]);
      assert.deepEqual(waiting(), [], `seed ${seed}`);
      for (const id of GAMES.map((each) => each + at))
        assert.equal(read(`character:${id}`).fields.hp, offered[id] ?? 0, `seed ${seed}`);
    }
  }
  assert.ok(Object.values(totals).every((count) => count > 10));
});

test("an offer can be taken back, is forgotten once it is answered, and outlasts the table", () => {
  const [gm, ash] = devicesAtTable(2);
  ash();
  write("character:a", character("a", "delve", { hp: 9 }));
  exchange([gm, ash]);
  gm();
  storeChanges("delve", { proposals: ["p1", "p2", "p3"].map((id) => proposal(id, "a", "delve", -1)) });
  exchange([gm, ash]);
  accept(waiting()[0]);
  gm();
  withdrawProposals(deviceBackend, "p2");
  exchange([ash, gm]);
  assert.deepEqual(
    ownProposals(deviceBackend).map(({ id }) => id),
    ["p3"],
  );
  leave(ash);
  assert.deepEqual([waiting().map(({ id }) => id), read("character:a").fields.hp], [["p3"], 8]);
});

test("when two kill one foe and one undoes, the other's blow stands", () => {
  const [kill, undo, heal] = [{ hp: [3, 0, 0, 9] }, { hp: [0, 3, 0, 9, "undo"] }, { hp: [0, 2, 0, 9] }];
  const after = (...changes) => changes.reduce(withChanges, { hp: 3 });
  assert.deepEqual([after(kill, kill, undo), after(kill, undo, kill)], [{ hp: 0 }, { hp: 0 }]);
  assert.deepEqual([after(kill, kill, undo, undo), after(kill, kill, heal)], [{ hp: 3 }, { hp: 2 }]);
  assert.deepEqual(after(kill, { hp: [3, 2, 0, 9] }, undo), { hp: 2 });
});

test("the GM can undo a player's removal, and a hit on a row that had gone is marked on every device", () => {
  const devices = devicesAtTable(3);
  const [gm, ash, bo] = devices;
  exchange(devices);
  ash();
  const scene = { "foes/1/name": ["Wolf", null], "foes/1/hp": [4000, null] };
  storeChanges("delve", { scene, entry: entry("cut", { who: "Ash", lines: ["Gone from the scene: Wolf"] }) });
  bo();
  storeChanges("delve", { scene: { "foes/1/hp": [5000, 1, 0, 9999] }, entry: entry("hit", { verdict: "Hit" }) });
  exchange(devices);
  assert.equal(read("log:hit").dropped, true);
  for (const device of [ash, gm]) {
    device();
    assert.equal(receivedEntries().find(({ id }) => id.startsWith("hit")).dropped, true);
  }
  const { who, undo } = receivedEntries().find(({ id }) => id.startsWith("cut"));
  assert.deepEqual([who, undo.scene], ["Ash", { ...scene, "foes/1/hp": [5000, null] }]);
});

test("a full table says so, and a seat is freed by leaving, by the GM or by a long silence", (t) => {
  const [gm, ...players] = devicesAtTable(44);
  const joins = (player) => {
    deliver(gm, snapshotFrom(player));
    deliver(player, snapshotFrom(gm));
    return !isRefused(player());
  };
  const early = players.slice(0, 40).map(snapshotFrom);
  for (const message of early) deliver(gm, message);
  assert.equal(joins(players[40]), false);
  deliver(gm, leave(players[0]));
  assert.deepEqual([joins(players[40]), joins(players[41])], [true, false]);
  const removed = deviceId(players[1]().me);
  gm();
  removePlayer(removed);
  assert.deepEqual([joins(players[41]), joins(players[42])], [true, false]);
  for (const message of early.slice(0, 2)) deliver(gm, message);
  assert.deepEqual([takenSeats().length, takenSeats().some(([id]) => id === removed)], [40, false]);
  const tomorrow = Date.now() + 86_400_000;
  t.mock.method(Date, "now", () => tomorrow);
  assert.equal(joins(players[42]), true);
});

test("a private roll keeps its mark after the table ends", () => {
  const [gm] = devicesAtTable(1);
  addToLog(entry("open", { verdict: "Hit" }));
  setDeviceValue("privacy", { on: true });
  addToLog(entry("hidden", { verdict: "Miss" }));
  const { text } = leave(gm);
  assert.match(text, /Hit/);
  assert.doesNotMatch(text, /Miss/);
  assert.deepEqual([getDeviceValue("table-roll:hidden").private, getDeviceValue("table-roll:open")], [true, null]);
});

test("an export has the whole evening, even past the log's limit", () => {
  const devices = devicesAtTable(2);
  for (const [at, device] of devices.entries()) {
    for (let roll = 0; roll < 210; roll++) {
      device();
      addToLog(entry(`r${at}x${roll}`, { verdict: "Hit" }));
      if (roll % 70 === 69) {
        exchange(devices);
        markSent(JSON.parse(snapshotFrom(device).text));
      }
    }
  }
  devices[0]();
  assert.equal(JSON.parse(exportText()).log.length, 420);
});
