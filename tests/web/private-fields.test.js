/** What a player's device keeps to itself: notes, private fields, and the rolls that show them. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { entry, importWeb } from "./browser.js";

const { updateChannel } = await importWeb("discord/channel");
const { startPosting } = await importWeb("discord/outbox");
const { characterLink, parseLinks, wholeCharacterLink } = await importWeb("elements/play/links");
const { buildSnapshot } = await importWeb("live-table/send");
const { initGroupPlay, resendRoll } = await importWeb("page/group-play");
const { site } = await importWeb("runtime/site");
const { getDeviceValue, setDeviceValue } = await importWeb("storage/device");
const { hasPrivateValues, withPrivateFields } = await importWeb("storage/private-fields");
const { addToLog } = await importWeb("storage/records");
const { exportText } = await importWeb("storage/transfer");

Object.assign(location, { pathname: "/play/", href: "https://group.example/play/" });
globalThis.fetch = () => assert.fail("Nothing may be posted.");
site.privateFields.spies = ["+notes", "power", "plots", "gear/curse", "aliases/name"];
const PUBLIC = { name: "Ash", "gear/1/name": "Ring" };
const PRIVATE = { "+notes": "Mole", power: 7, "plots/1/name": "Coup", "gear/1/curse": 3, "aliases/1/name": "Grey" };
const spy = (fields) => ({ version: 2, id: "a", game: "spies", fields });
const carried = (link) => parseLinks("character", link)[0].record;

test("a character link leaves out what is private, and a whole one does not", () => {
  const own = spy({ ...PUBLIC, ...PRIVATE, "+private": "dropped", dropped: 1 });
  const [shared, whole] = [carried(characterLink(own)), carried(wholeCharacterLink(own))];
  assert.deepEqual([shared.fields, shared.partial], [PUBLIC, true]);
  assert.deepEqual([whole.fields, whole.partial], [own.fields, undefined]);
});

test("empty notes are nothing to leave out", () => {
  assert.equal(hasPrivateValues(spy({ ...PUBLIC, "+notes": "", "+private": "power" })), false);
  assert.equal(hasPrivateValues(spy({ ...PUBLIC, power: 0 })), true);
});

test("one's own private fields outlast a link that lacks them, except in a row that has gone", () => {
  const own = spy({ ...PUBLIC, ...PRIVATE, name: "Old", "gear/2/name": "Sold", "gear/2/curse": 1 });
  assert.deepEqual(withPrivateFields(PUBLIC, own), { ...PUBLIC, ...PRIVATE });
});

test("a private roll is exported, and reaches neither the table nor Discord until it is sent", () => {
  initGroupPlay();
  startPosting();
  const table = { game: "spies", me: "player", gm: "gm" };
  setDeviceValue("table", table);
  updateChannel({ address: "https://discord.com/api/webhooks/1/a" });
  addToLog(entry("hushed", { who: "Ash", verdict: "Hit", private: true }));
  const sentRolls = () => buildSnapshot(table).rolls.map(({ id }) => id);
  assert.deepEqual([sentRolls(), getDeviceValue("post:hushed").state], [[], "private"]);
  assert.match(exportText(), /hushed/);
  resendRoll("hushed", { private: false });
  assert.deepEqual(sentRolls(), ["hushed"]);
});
