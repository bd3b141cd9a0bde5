import assert from "node:assert/strict";
import { test } from "node:test";
import { eventOf, FakeRelay, gaps, runFor } from "./fake-network.js";

const { Relay } = await import("../../roller/web/live-table/relay.js");

/** An event's content here is just its counter. */
function connect(server) {
  const onEvent = async ({ content }) => Number(content);
  return new Relay(server.url, "topic", { authors: () => ["me"], onEvent, onChange() {} });
}

async function ready() {
  const server = new FakeRelay();
  const relay = connect(server);
  await runFor(100, relay);
  assert.equal(relay.state, "ready");
  return { server, relay };
}

test("on connecting it learns what the relay stores, from known devices and new ones", async () => {
  const server = new FakeRelay();
  server.publish(eventOf("me", "3", 70));
  server.publish(eventOf("newcomer", "8"));
  const relay = connect(server);
  assert.equal(relay.canWrite, false);
  await runFor(100, relay);
  assert.deepEqual(Object.fromEntries(relay.storedCounters), { me: 3, newcomer: 8 });
  assert.deepEqual([relay.createdAt, relay.canWrite], [70, true]);
});

test("it waits twice as long after each failure to connect, up to a limit, and a reset connects at once", async () => {
  const server = Object.assign(new FakeRelay(), { mode: "down" });
  const relay = connect(server);
  await runFor(46_000, relay);
  assert.deepEqual(gaps(server.connections), [1000, 2000, 4000, 8000, 15_000, 15_000]);
  server.mode = "up";
  relay.reset();
  await runFor(100, relay);
  assert.equal(relay.state, "ready");
});

test("a write that gets no answer ends the connection", async () => {
  const { server, relay } = await ready();
  server.mode = "silent";
  relay.write(eventOf("me", "1"), 1);
  await runFor(7900, relay);
  assert.equal(relay.state, "ready");
  await runFor(200, relay);
  assert.deepEqual([relay.state, relay.storedCounters.size], ["closed", 0]);
});

test("a socket that dies without closing is found by the periodic check", async () => {
  const { server, relay } = await ready();
  server.mode = "silent";
  await runFor(53_500, relay);
  assert.equal(relay.state, "closed");
});

test("a relay that has been wiped is found by the periodic check", async () => {
  const { server, relay } = await ready();
  relay.write(eventOf("me", "1"), 1);
  await runFor(46_000, relay);
  assert.equal(relay.storedCounters.get("me"), 1);
  server.events.clear();
  await runFor(46_000, relay);
  assert.equal(relay.storedCounters.size, 0);
});

test("a malformed message does not stop the ones after it", async () => {
  const { server, relay } = await ready();
  const [socket] = server.sockets;
  for (const data of ["{cut", "null", new Uint8Array(1)]) socket.onmessage({ data });
  server.publish(eventOf("other", "2"));
  await runFor(100, relay);
  assert.equal(relay.storedCounters.get("other"), 2);
});
