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

test("the first snapshot goes to every relay, and a later one to two until a minute's quiet", async () => {
  const { servers, broadcast } = broadcastTo(4);
  await broadcast.setSnapshot(snapshot(1));
  await runFor(3000, broadcast);
  assert.deepEqual(counters(servers), [1, 1, 1, 1]);
  await broadcast.setSnapshot(snapshot(2));
  await runFor(59_000, broadcast);
  assert.deepEqual(counters(servers), [1, 1, 2, 2]);
  await runFor(2000, broadcast);
  assert.deepEqual(counters(servers), [2, 2, 2, 2]);
});

test("relays take turns, and each event is dated after the last one there", async () => {
  const { servers, broadcast } = broadcastTo(4);
  for (let counter = 1; counter <= 5; counter++) {
    await broadcast.setSnapshot(snapshot(counter));
    await runFor(3000, broadcast);
  }
  for (const { writes } of servers) {
    assert.equal(writes.length, 3);
    assert.ok(gaps(writes.map(({ event }) => event.created_at)).every((gap) => gap > 0));
  }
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
