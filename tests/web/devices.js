/** A live table with no browser and no relay: the page's own modules, over storage that is swapped for each device. */
import { browser, config, importWeb } from "./browser.js";

config.logLimit = 200;
const { receiveSnapshot } = await importWeb("live-table/receive");
const { buildSnapshot } = await importWeb("live-table/send");
const { syncScene } = await importWeb("live-table/shared-scene");
const { readSnapshot } = await importWeb("live-table/snapshots");
const { initGroupPlay } = await importWeb("page/group-play");
const { getDeviceValue } = await importWeb("storage/device");
const { changeScene } = await importWeb("storage/scenes");

initGroupPlay();
const WOLF = { "foes/1/name": [null, "Wolf"], "foes/1/hp": [null, 5000] };

/** Devices at one table, the GM's first. Calling one makes it the device that the modules work on. */
export function devicesAtTable(count) {
  const keys = Array.from({ length: count }, (_, at) =>
    String(at + 1)
      .padStart(2, "0")
      .repeat(32),
  );
  const devices = keys.map((me) => {
    const [storage, table] = [Object.create(null), { game: "delve", gm: keys[0], me, page: "" }];
    return () => {
      browser.useStorage(storage);
      return getDeviceValue("table") ?? table;
    };
  });
  for (const device of devices) {
    const table = device();
    Object.assign(browser.items, { [`roller-device:${ROOT}:table`]: JSON.stringify(table) });
    syncScene(table);
  }
  devices[0]();
  changeScene("delve", WOLF);
  return devices;
}
const ROOT = (await importWeb("runtime/site")).root.pathname;

export const snapshotFrom = (device) => ({ author: device().me, text: JSON.stringify(buildSnapshot(device())) });
export const deliver = (device, { author, text }) => receiveSnapshot(device(), author, readSnapshot(text));

export function exchange(devices) {
  for (let round = 0; round < 2; round++)
    for (const message of devices.map(snapshotFrom)) for (const each of devices) deliver(each, message);
}

export function random(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}
