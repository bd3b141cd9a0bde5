import assert from "node:assert/strict";
import { test } from "node:test";
import { eventOf, FakeRelay, gaps, plainCodec, runFor, snapshot } from "./fake-network.js";

const { Broadcast } = await import("../../roller/web/live-table/broadcast.js");

function broadcastTo(count, seats = []) {
  const servers = Array.from({ length: count }, () => new FakeRelay());
  const codec = plainCodec({ me: "me", gm: "me", relays: servers.map(({ url }) => url) });
  const received = [];
  const onSnapshot = ({ pubkey }) => received.push(pubkey);
  const broadcast = new Broadcast(codec, { onSnapshot, seats: () => seats, onChange() {} });
  return { servers, broadcast, received };
}

const counters = (servers) => servers.map((server) => server.snapshotOf("me")?.counter).sort();

/** Adds a device to the table at some relays, and has it publish its first snapshot. */
async function deviceAt(servers, me, seats = []) {
  const codec = plainCodec({ me, gm: "gm", relays: servers.map(({ url }) => url) });
  const heard = new Set();
  const onSnapshot = ({ pubkey }) => pubkey !== me && heard.add(pubkey);
  const broadcast = new Broadcast(codec, { onSnapshot, seats: () => seats, onChange() {} });
  await broadcast.setSnapshot(snapshot(1));
  return Object.assign(broadcast, { heard });
}

const together = (...devices) => ({ tick: () => Promise.all(devices.map((device) => device.tick())) });

test("a snapshot goes to every relay at once, and is dated after the last one there", async () => {
  const { servers, broadcast } = broadcastTo(4);
  for (let counter = 1; counter <= 3; counter++) {
    await broadcast.setSnapshot(snapshot(counter));
    await runFor(200, broadcast);
    assert.deepEqual(counters(servers), Array(4).fill(counter));
    await runFor(3000, broadcast);
  }
  for (const { writes } of servers)
    assert.ok(gaps(writes.map(({ event }) => event.created_at)).every((gap) => gap > 0));
});

test("relays that have limited the rate take turns, and all get the latest after a minute's quiet", async () => {
  const { servers, broadcast } = broadcastTo(4);
  for (const server of servers) server.mode = "limited";
  await broadcast.setSnapshot(snapshot(1));
  await runFor(1000, broadcast);
  for (const server of servers) server.mode = "up";
  await runFor(9000, broadcast);
  for (let counter = 2; counter <= 5; counter++) {
    await broadcast.setSnapshot(snapshot(counter));
    await runFor(3000, broadcast);
  }
  assert.deepEqual(counters(servers), [2, 3, 4, 5]);
  await runFor(60_000, broadcast);
  assert.deepEqual(counters(servers), [5, 5, 5, 5]);
});

test("a relay that refuses for good gets nothing more, unless the snapshot becomes much smaller", async () => {
  const { servers, broadcast } = broadcastTo(1);
  Object.assign(servers[0], { mode: "limited", reason: "invalid: event too large" });
  for (let counter = 1; counter <= 3; counter++) {
    await broadcast.setSnapshot(snapshot(counter, { edition: "x".repeat(1000) }));
    await runFor(60_000, broadcast);
  }
  assert.equal(servers[0].writes.length, 1);
  servers[0].mode = "up";
  await broadcast.setSnapshot(snapshot(4));
  await runFor(200, broadcast);
  assert.deepEqual([counters(servers), broadcast.whyNoRelay], [[4], ""]);
});

test("it says why only when no relay is left", async () => {
  const { servers, broadcast } = broadcastTo(2);
  Object.assign(servers[0], { mode: "limited", reason: "pow: 28 bits" });
  await broadcast.setSnapshot(snapshot(1));
  await runFor(1000, broadcast);
  assert.equal(broadcast.whyNoRelay, "");
  servers[1].mode = "down";
  for (const socket of servers[1].sockets) socket.onclose();
  await runFor(1000, broadcast);
  assert.equal(broadcast.whyNoRelay, "127.0.0.1 cannot be reached. 127.0.0.1 refuses, and says “pow: 28 bits”.");
});

test("with no history, a device that joins late or comes back hears the others at once, and then all is quiet", async () => {
  const server = Object.assign(new FakeRelay(), { mode: "forgetful" });
  const gm = await deviceAt([server], "gm");
  await runFor(5000, gm);
  for (let visit = 1; visit <= 2; visit++) {
    const ash = await deviceAt([server], "ash");
    await runFor(500, together(gm, ash));
    assert.deepEqual([...ash.heard], ["gm"]);
    await runFor(5000, together(gm, ash));
    const written = server.writes.length;
    await runFor(10_000, together(gm, ash));
    assert.equal(server.writes.length, written);
    ash.relays[0].close();
  }
});

test("with no history, a newcomer that says no hello is given even a sleeping GM's snapshot, once", async () => {
  const server = Object.assign(new FakeRelay(), { mode: "forgetful" });
  const event = eventOf("gm", JSON.stringify(snapshot(7, { hello: true })));
  const ash = await deviceAt([server], "ash", [{ event, counter: 7 }]);
  await runFor(15_000, ash);
  server.writes.length = 0;
  server.publish(eventOf("older site", JSON.stringify(snapshot(1))));
  await runFor(25_000, ash);
  assert.deepEqual(
    server.writes.map((write) => write.event.pubkey),
    ["ash", "gm"],
  );
});

test("with history, a newcomer costs the others nothing", async () => {
  const server = new FakeRelay();
  const gm = await deviceAt([server], "gm");
  await runFor(5000, gm);
  const ash = await deviceAt([server], "ash");
  await runFor(10_000, together(gm, ash));
  assert.deepEqual([[...ash.heard], server.writes.length], [["gm"], 2]);
});

test("a relay that limits the rate is left alone for longer each time, and then given only the latest", async () => {
  const { servers, broadcast } = broadcastTo(1);
  const [server] = servers;
  server.mode = "limited";
  for (let counter = 1; counter <= 20; counter++) {
    await broadcast.setSnapshot(snapshot(counter));
    await runFor(1000, broadcast);
  }
  server.mode = "up";
  await runFor(20_000, broadcast);
  assert.deepEqual(gaps(server.writes.map(({ at }) => at)), [5000, 10_000, 20_000]);
  assert.deepEqual([counters(servers), broadcast.relaysWithLatest], [[20], 1]);
});

test("an event that several relays bring is passed on once, and a damaged one never", async () => {
  const { servers, broadcast, received } = broadcastTo(3);
  const events = [eventOf("damaged", "{"), eventOf("other", JSON.stringify(snapshot(1)))];
  await runFor(100, broadcast);
  for (const server of servers) {
    for (const event of events) server.publish(event);
    await runFor(100, broadcast);
  }
  assert.deepEqual(received, ["other"]);
});

test("a relay that lacks another device's snapshot is given it once", async () => {
  const event = eventOf("asleep", JSON.stringify(snapshot(7)));
  const { servers, broadcast } = broadcastTo(1, [{ event, counter: 7 }]);
  await broadcast.setSnapshot(snapshot(1));
  await runFor(1000, broadcast);
  servers[0].mode = "limited";
  await runFor(30_000, broadcast);
  assert.deepEqual(
    servers[0].writes.map((write) => write.event.pubkey),
    ["me", "asleep"],
  );
});

test("a snapshot that is too large is refused, and the last one stays", async () => {
  const { broadcast } = broadcastTo(1);
  assert.equal(await broadcast.setSnapshot(snapshot(1)), true);
  assert.equal(await broadcast.setSnapshot(snapshot(2, { edition: "x".repeat(64_000) })), false);
  assert.equal(broadcast.current.snapshot.counter, 1);
});
