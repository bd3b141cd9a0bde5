import assert from "node:assert/strict";
import { test } from "node:test";
import { merge } from "../../roller/web/storage/merge.js";
import { withChanges, withRequests } from "../../roller/web/storage/scene-changes.js";

const WOLF = { "foes/1/name": "Wolf", "foes/1/hp": 6 };
const hit = (before, after) => ({ "foes/1/hp": [before, after, 0, 99] });

test("a record's changes to different fields are both kept, and to one field theirs stands", () => {
  assert.deepEqual(merge({ a: 1, b: 1, c: 1 }, { a: 2, b: 1, c: 2 }, { a: 1, b: 3, c: 3 }), { a: 2, b: 3, c: 3 });
  assert.deepEqual(merge({ a: 1 }, {}, { a: 2 }), { a: 2 });
});

test("two hits from one start both count, and stop at the end of the range", () => {
  assert.equal([hit(6, 4), hit(6, 3)].reduce(withChanges, WOLF)["foes/1/hp"], 1);
  assert.equal([hit(6, 1), hit(6, 2)].reduce(withChanges, WOLF)["foes/1/hp"], 0);
});

test("a number with no range, such as a die's sides, is set and not moved", () => {
  assert.deepEqual(withChanges({ sides: 8 }, { sides: [6, 10] }), { sides: 10 });
});

test("a field that was never stored moves from its default", () => {
  assert.deepEqual([{ alarm: [0, 1, 0, 6] }, { alarm: [0, 1, 0, 6] }].reduce(withChanges, {}), { alarm: 2 });
});

test("a hit does not bring back a row that has gone", () => {
  const removal = { "foes/1/name": ["Wolf", null], "foes/1/hp": [6, null] };
  assert.deepEqual([removal, hit(6, 4)].reduce(withChanges, WOLF), {});
  assert.deepEqual([hit(6, 4), removal].reduce(withChanges, WOLF), {});
});

test("a request counts once, however often it is offered", () => {
  const requests = [1, 2].map((number) => ({ number, changes: hit(6, 5) }));
  const once = withRequests(withRequests({ fields: WOLF }, "a", requests.slice(0, 1)), "a", requests);
  assert.deepEqual(once, { fields: { ...WOLF, "foes/1/hp": 4 }, applied: { a: 2 } });
  assert.equal(withRequests(once, "a", requests), once);
});
