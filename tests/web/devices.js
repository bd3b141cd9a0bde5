/** A live table with no browser and no relay: the page's own modules, over storage that is swapped for each device. */
import { browser, config } from "./browser.js";

config.logLimit = 200;
export const from = (path) => import(`../../roller/web/${path}.js`);
const { receiveSnapshot } = await from("live-table/receive");
const { buildSnapshot } = await from("live-table/send");
const { syncScene } = await from("live-table/shared-scene");
const { readSnapshot } = await from("live-table/snapshots");
const { initGroupPlay } = await from("page/group-play");
const { getDeviceValue } = await from("storage/device");
const { changeScene } = await from("storage/scenes");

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
const ROOT = (await from("runtime/site")).root.pathname;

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
