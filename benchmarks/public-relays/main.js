/**
 * An hour of a GM and six players, at simulated relays that behave as public ones are reported to.
 * Run: node --no-warnings --experimental-vm-modules benchmarks/public-relays/main.js [seed]
 *
 * Each device runs the site's own session and storage modules, from the last release or from this tree. The clock, the
 * network and the relays are simulated and seeded. Encryption and drawing the page are left out.
 */
import { Clock, seededRandom } from "./clock.js";
import { Device, VERSIONS } from "./device.js";
import { SimulatedRelay, socketClass } from "./network.js";

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const DEVICES = 7;
/** Ten minutes of talk and ten of fighting take turns. */
const ROLLS_A_MINUTE = [3, 17];
const LAST_PLAYER_JOINS_AT = 15 * MINUTE;
/** How often each device loses its signal in the hour, and for how many seconds at least and at most. */
const OUTAGES = { count: 3, least: 20, most: 120 };
/** A roll that is missing from a screen this long after the hour is lost. */
const GRACE = 5 * MINUTE;
const GOAL = 5 * SECOND;

const REPORTED = ["limited", "forgetful", "refusing"];
/** How each run's relays behave. */
const RUNS = [REPORTED, [...REPORTED, "discarding"], Array(4).fill("limited"), Array(4).fill("sound")];

/** Schedules when each device joins, and when it has no signal. */
function scheduleConnections(clock, devices, urls, random) {
  devices.forEach((device, index) => {
    const joinsAt = index === DEVICES - 1 ? LAST_PLAYER_JOINS_AT : index * 5 * SECOND;
    clock.at(joinsAt, () => device.join(index ? `player${index}` : "gm", urls));
    const span = (HOUR - joinsAt) / OUTAGES.count;
    for (let outage = 0; outage < OUTAGES.count; outage++) {
      const length = (OUTAGES.least + random() * (OUTAGES.most - OUTAGES.least)) * SECOND;
      const start = joinsAt + outage * span + random() * (span - length);
      clock.at(start, () => device.setSignal(false));
      clock.at(start + length, () => device.setSignal(true));
    }
  });
}

/**
 * Schedules the rolls, and returns a record of each that fills in as the hour runs.
 * A roll's `wait` is its longest to any screen at the table. For one with no signal, it counts from the signal's return.
 */
function scheduleRolls(clock, devices, random) {
  const rolls = [];
  const roll = (id, isHit, choice) => {
    const online = devices.filter(({ isOnline }) => isOnline);
    const roller = online[Math.floor(choice * online.length)];
    const others = devices.filter((device) => device !== roller && device.hasJoined);
    const [rolledAt, record] = [clock.now, { wait: 0, missing: others.length }];
    for (const device of others) {
      device.awaited.set(id, () => {
        record.wait = Math.max(record.wait, clock.now - Math.max(rolledAt, device.onlineSince));
        record.missing -= 1;
      });
    }
    rolls.push(record);
    roller.roll(id, isHit);
  };
  for (let time = MINUTE, number = 0; time < HOUR; number++) {
    const choice = random();
    clock.at(time, () => roll(`r${number}`, number % 4 === 0, choice));
    time -= (Math.log(random()) * MINUTE) / ROLLS_A_MINUTE[Math.floor(time / (10 * MINUTE)) % 2];
  }
  return rolls;
}

/** Plays the hour, and returns its line of the report. */
async function playHour(behaviours, version, seed) {
  const clock = new Clock();
  clock.install();
  Math.random = seededRandom(seed + 1);
  const relays = new Map(behaviours.map((each, index) => [`wss://relay${index}.invalid`, new SimulatedRelay(each)]));
  const WebSocket = socketClass(relays, clock);
  const devices = Array.from({ length: DEVICES }, () => new Device(VERSIONS[version], WebSocket));
  for (const device of devices) await device.load();
  const random = seededRandom(seed); // apart from the devices' own, so that every run plays the same hour
  scheduleConnections(clock, devices, [...relays.keys()], random);
  const rolls = scheduleRolls(clock, devices, random);
  await clock.runUntil(HOUR + GRACE);

  const waits = rolls.map(({ wait, missing }) => (missing ? Number.POSITIVE_INFINITY : wait)).sort((a, b) => a - b);
  const seconds = (share) => `${(waits[Math.ceil(share * waits.length) - 1] / SECOND).toFixed(1)} s`;
  const percent = (100 * waits.filter((wait) => wait <= GOAL).length) / waits.length;
  const total = (count) => [...relays.values()].reduce((sum, relay) => sum + relay[count], 0);
  return (
    `${behaviours.join(", ")}; ${version} code\n` +
    `  ${rolls.length} rolls, ${percent.toFixed(1)}% on every screen within ${GOAL / SECOND} s, ` +
    `${rolls.filter(({ missing }) => missing).length} lost\n` +
    `  median ${seconds(0.5)}, 95% within ${seconds(0.95)}, slowest ${seconds(1)}; ` +
    `${total("sent")} events, ${total("refused")} refused`
  );
}

const seed = Number(process.argv[2] ?? 1);
for (const behaviours of RUNS) {
  for (const version of ["released", "current"]) console.log(await playHour(behaviours, version, seed));
}
