import assert from "node:assert/strict";
import { test } from "node:test";
import { entry, importWeb } from "./browser.js";

const [posted, statuses] = [[], [429]];
Object.defineProperty(globalThis, "navigator", { value: { onLine: true } });
globalThis.fetch = async (_, { body }) => {
  const status = statuses.shift() ?? 200;
  if (status === 200) posted.push(JSON.parse(body).content);
  return new Response(JSON.stringify({ retry_after: 0.01 }), { status });
};
const { updateChannel } = await importWeb("discord/channel");
const { startPosting, unsent } = await importWeb("discord/outbox");
const { addToLog, markUndone } = await importWeb("storage/records");

test("rolls are posted in order and once through a pause, with their Undo, and an edit is not", async () => {
  updateChannel({ address: "https://discord.com/api/webhooks/1/a" });
  startPosting();
  for (const id of ["a", "b"]) addToLog(entry(id, { who: "Ash", verdict: "Hit" }));
  addToLog(entry("edit"));
  markUndone("a");
  while ((await unsent()).size) await new Promise(setImmediate);
  assert.deepEqual(posted, ["**Ash** · a: **Hit**", "**Ash** · b: **Hit**", "**Ash** · a: **Hit** (undone)"]);
});
