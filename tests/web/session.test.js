import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { browser, entry, importWeb } from "./browser.js";
import { advance, eventOf, FakeRelay, gaps, plainCodec, snapshot } from "./fake-network.js";

const { EventCodec } = await importWeb("live-table/encryption");
const { restartSession, sendLeaveSnapshot } = await importWeb("live-table/session");
const { getDeviceValue, setDeviceValue } = await importWeb("storage/device");
const { changeScene, readScene } = await importWeb("storage/scenes");
const { write } = await importWeb("storage/store");

const DAY = 86_400_000;
EventCodec.for = async (table) => plainCodec(table);

/** Starts a session at a table with one relay. The GM's key is "gm". */
async function join(me, { siteClockAhead = 0, relay = {} } = {}) {
  const headers = new Map([["Date", new Date(Date.now() + siteClockAhead).toUTCString()]]);
  globalThis.fetch = async () => ({ headers });
  const server = Object.assign(new FakeRelay(), relay);
  setDeviceValue("table", { game: "delve", gm: "gm", me, relays: [server.url] });
  restartSession();
  await advance(3000);
  return server;
}

const state = () => getDeviceValue("table-link").state;
const publish = (server, author, content) => server.publish(eventOf(author, JSON.stringify(content)));

afterEach(() => {
  browser.clear();
  restartSession();
});

test("a player is catching up until the GM's snapshot arrives, and offline when no relay answers", async () => {
  const server = await join("ash");
  assert.equal(state(), "catching up");
  publish(server, "gm", snapshot(1, { scene: { fields: { alarm: 2 }, applied: {} } }));
  await advance(100);
  assert.deepEqual([state(), readScene("delve").fields], ["live", { alarm: 2 }]);
  server.mode = "down";
  for (const socket of server.sockets) socket.onclose();
  await advance(100);
  assert.equal(state(), "offline");
  server.mode = "up";
  await advance(3000);
  assert.equal(state(), "live");
});

test("quick changes are sent two seconds apart, and nothing is sent while nothing changes", async () => {
  const server = await join("gm");
  for (let alarm = 1; alarm <= 50; alarm++) {
    changeScene("delve", { alarm: [alarm - 1, alarm] });
    await advance(100);
  }
  await advance(3000);
  assert.equal(server.snapshotOf("gm").scene.fields.alarm, 50);
  assert.deepEqual(gaps(server.writes.slice(1).map(({ at }) => at)), [2000, 2000, 2000]);
  await advance(120_000);
  assert.equal(server.writes.length, 5);
});

test("the GM applies a player's request at once, and confirms it later", async () => {
  const server = await join("gm");
  publish(server, "ash", snapshot(1, { requests: [{ number: 1, changes: { alarm: [0, 1] } }] }));
  await advance(9000);
  assert.deepEqual([readScene("delve").fields, server.snapshotOf("gm").scene.applied], [{ alarm: 1 }, {}]);
  await advance(2000);
  assert.deepEqual(server.snapshotOf("gm").scene.applied, { ash: 1 });
});

test("a roll counts as sent only once a relay has accepted it", async () => {
  const server = await join("ash");
  server.mode = "limited";
  write("log:a", entry("a", { verdict: "Hit" }));
  setDeviceValue("table-roll:a", { changed: 1 });
  await advance(3000);
  assert.deepEqual([server.writes.length, getDeviceValue("table-roll:a").sent], [2, undefined]);
  server.mode = "up";
  await advance(3000);
  assert.ok(getDeviceValue("table-roll:a").sent);
});

test("when the only relay refuses for good, the GM is offline and is told why", async () => {
  const server = await join("gm", { relay: { mode: "limited", reason: "blocked: members only" } });
  await advance(300_000);
  const reason = "127.0.0.1 refuses, and says “blocked: members only”.";
  assert.deepEqual([getDeviceValue("table-link"), server.writes.length], [{ state: "offline", reason }, 1]);
});

test("when the only relay discards what it accepts, the GM is not live until it stops", async () => {
  const server = await join("gm", { relay: { mode: "discarding" } });
  const reason = "127.0.0.1 accepts messages, but does not pass them on.";
  assert.deepEqual(getDeviceValue("table-link"), { state: "catching up", reason });
  server.mode = "up";
  await advance(5000);
  assert.deepEqual(getDeviceValue("table-link"), { state: "live", reason: "" });
});

test("a relay that refused a wrongly dated event is tried again once the clock has been checked", async () => {
  const server = await join("gm", { relay: { mode: "limited", reason: "invalid: created_at too late" } });
  const headers = new Map([["Date", new Date(Date.now() - DAY).toUTCString()]]);
  let answer;
  globalThis.fetch = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  restartSession();
  await advance(3000);
  assert.equal(state(), "offline");
  server.mode = "up";
  answer({ headers });
  await advance(3000);
  assert.equal(state(), "live");
});

test("a sheet that is too large is left out, and the player is told", async () => {
  write("character:a", { version: 2, id: "a", game: "delve", fields: { name: "x".repeat(70_000) } });
  const server = await join("ash");
  assert.deepEqual([state(), server.snapshotOf("ash").sheet], ["too large", undefined]);
});

test("a device with a wrong clock dates its events by the site's", async () => {
  const server = await join("gm", { siteClockAhead: 30 * DAY });
  assert.ok(Math.abs(server.writes[0].event.created_at * 1000 - Date.now() - 30 * DAY) < 60_000);
});

test("leaving sends a last snapshot, and closes every connection", async () => {
  const server = await join("ash");
  const table = getDeviceValue("table");
  setDeviceValue("table", null);
  restartSession();
  sendLeaveSnapshot(table, snapshot(101, { left: true }));
  await advance(1000);
  assert.deepEqual([server.snapshotOf("ash").left, server.sockets.size], [true, 0]);
});
