import assert from "node:assert/strict";
import { test } from "node:test";
import { describeColumn, sortedRows } from "../../roller/web/elements/lists/columns.js";
import { Filters } from "../../roller/web/elements/lists/filters.js";

const columnOf = (label, texts) =>
  describeColumn(
    label,
    texts.map((text) => (text ? text.split(";") : [])),
  );

test("numbers sort by their value, however they are written", () => {
  const texts = ["1,200", "", "10", "1/4", "½", "−1", "2 (hide)", "Cantrip", "1 1/2"];
  const sorted = (descending) => sortedRows(columnOf("CR", texts), descending).map((row) => texts[row]);
  assert.deepEqual(sorted(false), ["Cantrip", "−1", "1/4", "½", "1 1/2", "2 (hide)", "10", "1,200", ""]);
  assert.equal(sorted(true).at(0), "1,200");
  assert.equal(sorted(true).at(-1), "");
});

test("dice, dates and mixed units have no range", () => {
  assert.equal(columnOf("Harm", ["2d6", "1d12"]).numbers, null);
  assert.equal(columnOf("Day", ["2024-05-31", "2023-01-02"]).numbers, null);
  assert.equal(columnOf("Time", ["1 hour", "10 minutes"]).numbers, null);
  assert.deepEqual(columnOf("Time", ["1 hour", "8 hours"]).numbers, [1, 8]);
});

test("filters go through an address, and leave the rest of it alone", () => {
  const columns = [columnOf("Name", ["Éa", "Bo", "Cy"]), columnOf("Role", ["cook;spy", "spy", ""])];
  const filters = new Filters(columns);
  const query = new URLSearchParams("list=ea&list.role=spy&list-2=x");
  filters.read(query, "list");
  assert.deepEqual(filters.apply([0, 1, 2]), [0]);
  filters.text = "";
  filters.write(query, "list");
  assert.deepEqual(filters.apply([0, 1, 2]), [0, 1]);
  assert.equal(String(query), "list-2=x&list.role=spy");
});
