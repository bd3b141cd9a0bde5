import assert from "node:assert/strict";
import { test } from "node:test";
import { eventOf, FakeRelay, gaps, runFor } from "./fake-network.js";

const { Relay } = await import("../../roller/web/live-table/relay.js");

/** An event's content here is just its counter. */
function connect(server) {
  const onEvent = async ({ content }) => ({ counter: Number(content) });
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

const PERMANENT = ["blocked: no", "invalid: too late", "pow: 28 bits", "restricted: pay", "auth-required: sign in"];

for (const reason of [...PERMANENT, "rate-limited: slow down", "error: disk full", "Write error: full", "", null]) {
  const isPermanent = PERMANENT.includes(reason);
  test(`a write refused with ${JSON.stringify(reason)} ${isPermanent ? "drops the relay" : "is tried again"}`, async () => {
    const { server, relay } = await ready();
    Object.assign(server, { mode: "limited", reason });
    relay.write(eventOf("me", "1"), 1);
    await runFor(70_000, relay);
    assert.deepEqual([relay.isDropped, relay.canWrite], [isPermanent, !isPermanent]);
    assert.equal(relay.problem, reason ? `refuses, and says “${reason}”` : "refuses, and gives no reason");
  });
}

test("a dropped relay is still read, and a reset gives it another chance", async () => {
  const { server, relay } = await ready();
  Object.assign(server, { mode: "limited", reason: "blocked: your address" });
  relay.write(eventOf("me", "1"), 1);
  server.publish(eventOf("other", "2"));
  await runFor(3000, relay);
  assert.deepEqual([relay.isDropped, relay.storedCounters.get("other")], [true, 2]);
  relay.reset();
  await runFor(100, relay);
  assert.deepEqual([relay.canWrite, relay.problem], [true, ""]);
});

test("a refusal of another device's event does not drop the relay", async () => {
  const { server, relay } = await ready();
  Object.assign(server, { mode: "limited", reason: "invalid: event expired" });
  relay.write(eventOf("other", "1"), 1);
  await runFor(3000, relay);
  assert.deepEqual([relay.canWrite, relay.problem], [true, ""]);
});

test("a refusal is heeded even if the relay hangs up straight after it", async () => {
  const { server, relay } = await ready();
  const [socket] = server.sockets;
  socket.onmessage({ data: JSON.stringify(["CLOSED", "table", "blocked: go away"]) });
  socket.onclose();
  await runFor(20_000, relay);
  assert.deepEqual([relay.isDropped, server.connections.length], [true, 1]);
});

test("a relay's words are cut short, and lose what could disguise them", async () => {
  const { server, relay } = await ready();
  Object.assign(server, { mode: "limited", reason: `blocked:\n\u202e”${"x".repeat(5000)}` });
  relay.write(eventOf("me", "1"), 1);
  await runFor(100, relay);
  assert.equal(relay.problem, `refuses, and says “blocked: ${"x".repeat(111)}…”`);
});

for (const name of ["known", "table", "check"]) {
  test(`a relay that refuses the "${name}" subscription for good, in strfry's wording, is left alone`, async () => {
    const server = Object.assign(new FakeRelay(), { closes: { [name]: "ERROR: auth-required: members only" } });
    const relay = connect(server);
    await runFor(120_000, relay);
    assert.deepEqual([server.connections.length, server.sockets.size], [1, 0]);
    assert.equal(relay.problem, "refuses, and says “auth-required: members only”");
  });
}

for (const [what, end, expected] of [
  ["ends the subscription", (socket) => socket.deliver("CLOSED", "table", "error: idle"), [5, 10, 20]],
  ["hangs up", (socket) => socket.onclose(), [1, 2, 4, 8, 15]],
]) {
  test(`a relay that ${what} after every EOSE is left for longer each time`, async () => {
    const server = new FakeRelay();
    const relay = connect(server);
    const tick = () => (relay.state === "ready" ? end([...server.sockets][0]) : relay.tick());
    await runFor(40_000, { tick });
    assert.deepEqual(
      gaps(server.connections).map((gap) => Math.round(gap / 1000)),
      expected,
    );
  });
}

test("an event that is accepted and discarded does not count", async () => {
  const { server, relay } = await ready();
  server.mode = "discarding";
  relay.write(eventOf("me", "1"), 1);
  await runFor(1500, relay);
  assert.deepEqual([relay.storedCounters.size, relay.problem], [0, "accepts messages, but does not pass them on"]);
});

test("an event that is stored but not echoed is asked for, and counts", async () => {
  const { server, relay } = await ready();
  server.echoes = false;
  relay.write(eventOf("me", "1"), 1);
  await runFor(2100, relay);
  assert.deepEqual([relay.storedCounters.get("me"), relay.problem, relay.canWrite], [1, "", true]);
});

for (const reason of ["duplicate: have it", "replaced: have a later one"]) {
  test(`"${reason}" is no failure, if the relay does have it`, async () => {
    const { server, relay } = await ready();
    Object.assign(server, { mode: "limited", reason });
    server.events.set("other", eventOf("other", "2"));
    relay.write(eventOf("other", "2"), 2);
    await runFor(2100, relay);
    assert.deepEqual([relay.storedCounters.get("other"), relay.isBusy, relay.canWrite], [2, false, true]);
  });
}
