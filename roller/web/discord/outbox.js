/**
 * Posts log entries to the group's channel, in order and once. Nothing waits for it.
 *
 * The browser's locks do the bookkeeping between tabs: one for each post, held by the tab that has it in hand, and one
 * that they all queue for. A closed tab lets go of both.
 */
import { isPrivate } from "../page/company.js";
import { makeButton } from "../page/dom.js";
import { counted, dismiss, notify } from "../page/notices.js";
import { root } from "../runtime/site.js";
import { deviceEntries, keepOnDevice, onDevice } from "../storage/device.js";
import { onLog } from "../storage/records.js";
import { announce, read } from "../storage/store.js";
import { changeChannel, channel, sendTo } from "./channel.js";
import { heading, isRoll, message } from "./message.js";

export const DEAD = "Discord no longer knows this webhook, so posting has stopped. Ask your GM for a new link.";

const LOCK = `roller-discord:${root.pathname}:`;
const UNDONE = "-undone";
const LATE = 60_000;
const LONG_WAIT = 10_000;
const NEEDS_A_THREAD = 220001;
const FORUM =
  "This webhook is for a forum channel, which takes messages only inside a post. Ask your GM to make the webhook in " +
  "a text channel, or to add ?thread_id= and the post's id to its address, and then for a new link.";
const TOO_OLD_TO_RESUME = 10 * 60_000;

/** @type {Set<string>} */
const inHand = new Set();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let lastFailure = "";

/** @param {LogEntry} entry An edit is nobody else's business. */
function post(entry) {
  if (!channel() || !isRoll(entry)) return;
  add(entry.id, message(signed(entry)), isPrivate() ? "private" : "waiting");
}

/** @param {LogEntry} entry The group hears of it only if they may have seen the roll. */
function postUndone(entry) {
  const first = onDevice(`post:${entry.id}`);
  if (!first) return;
  const undone = signed({ ...entry, undone: true });
  if (first.state === "private" || first.state === "refused") {
    keepOnDevice(`post:${entry.id}`, { ...first, content: message(undone) });
  } else {
    add(entry.id + UNDONE, heading(undone), "waiting");
  }
}

/** @returns {Promise<Map<string, Post["state"] | "sending">>} For each log entry with a post that has not arrived. */
export async function unsent() {
  const before = posts().filter((each) => each.state !== "sent");
  const locks = before.length ? ((await navigator.locks?.query())?.held ?? []) : [];
  /** @param {string} id */
  const isSending = (id) => inHand.has(id) || locks.some(({ name }) => name === LOCK + id);
  return new Map(before.reverse().map(({ id, state }) => [id.replace(UNDONE, ""), isSending(id) ? "sending" : state]));
}

/** @param {string} [id] A log entry's. Without one, all that failed. */
export function sendAgain(id) {
  if (channel()?.dead) return notify("discord", DEAD);
  dismiss("discord");
  lastFailure = "";
  for (const each of posts()) if (id ? each.id.startsWith(id) : each.state !== "private") send(each.id);
}

/** Follows the log, and takes up what a closed or reloaded tab left waiting. */
export function startPosting() {
  onLog("added", post);
  onLog("undone", postUndone);
  onLog("removed", forgetPost);
  for (const { id, state, time } of posts()) if (state === "waiting" && Date.now() - time < TOO_OLD_TO_RESUME) send(id);
}

export function forgetPosts() {
  for (const { id } of posts()) keepOnDevice(`post:${id}`, null);
}

/** @param {LogEntry} entry A post that is on its way still goes. */
function forgetPost(entry) {
  for (const id of [entry.id, entry.id + UNDONE]) if (!inHand.has(id)) keepOnDevice(`post:${id}`, null);
}

/** Oldest first. */
function posts() {
  const found = deviceEntries("post").map(([id, each]) => ({ id, ...each }));
  return found.sort((first, second) => first.time - second.time);
}

/** @param {LogEntry} entry A calculator's roll has no character, so it goes under the player's name. */
function signed(entry) {
  const playing = read(`character:${read("preference:selected")?.values[entry.game]}`)?.fields.name;
  return { ...entry, who: entry.who || channel()?.name.trim() || String(playing || "Someone") };
}

/**
 * @param {string} id
 * @param {string} content
 * @param {Post["state"]} state
 */
function add(id, content, state) {
  keepOnDevice(`post:${id}`, { content, time: Date.now(), state });
  if (state === "waiting") send(id);
}

/**
 * A site without HTTPS has no locks, and each tab then keeps its own order.
 * @param {string} id
 */
async function send(id) {
  const address = channel()?.address;
  const found = onDevice(`post:${id}`);
  if (!address || !found || found.state === "sent" || inHand.has(id)) return;
  inHand.add(id);
  announce("post");
  if (navigator.locks) {
    const inTurn = () => navigator.locks.request(LOCK, () => deliver(id, address));
    await navigator.locks.request(LOCK + id, { ifAvailable: true }, (lock) => lock && inTurn());
  } else {
    queue = queue.then(() => deliver(id, address));
    await queue;
  }
  inHand.delete(id);
  announce("post");
}

/**
 * @param {string} id
 * @param {string} address The one in force when it was rolled. It goes to no other unless the player says so.
 * @returns {Promise<void>}
 */
async function deliver(id, address) {
  const wait = (channel()?.notBefore ?? 0) - Date.now();
  if (wait > LONG_WAIT) reportWait(wait);
  if (wait > 0) await pause(address);
  dismiss("discord-wait");
  const [settings, found] = [channel(), onDevice(`post:${id}`)];
  if (!found || found.state === "sent") return;
  /** @param {Post["state"]} state */
  const mark = (state) => {
    const content = state === "sent" ? "" : found.content;
    if (channel()) keepOnDevice(`post:${id}`, { ...found, content, state });
  };
  if (settings?.address !== address || settings.dead) return mark("refused");
  if (!navigator.onLine) {
    mark("refused");
    return reportFailure("You are offline.");
  }

  mark("tried");
  const late = Date.now() - found.time > LATE ? `\nRolled at <t:${Math.floor(found.time / 1000)}:t>` : "";
  const response = await sendTo(address, found.content + late).catch(() => null);
  if (!response) return reportFailure("Discord did not answer. Check your connection, and any ad blocker.");
  if (response.ok) {
    lastFailure = "";
    return mark("sent");
  }
  if (response.status === 429) {
    mark("waiting");
    const told = (await response.json().catch(() => null))?.retry_after ?? response.headers.get("Retry-After");
    if (channel()?.address === address) changeChannel({ notBefore: Date.now() + 1000 * (Number(told) || 5) });
    return deliver(id, address);
  }
  if (response.status < 500) mark("refused");
  if ((await response.json().catch(() => null))?.code === NEEDS_A_THREAD)
    return void notify("discord", `A roll was not posted. ${FORUM}`);
  if (![401, 404].includes(response.status)) return reportFailure(`Discord answered with error ${response.status}.`);
  if (channel()?.address === address) changeChannel({ dead: true }); // asking again gets the sender restricted
  notify("discord", DEAD);
}

/**
 * Until Discord takes posts again, or the player has left this channel.
 * @param {string} address
 */
async function pause(address) {
  const left = () => (channel()?.address === address ? (channel()?.notBefore ?? 0) - Date.now() : 0);
  while (left() > 0) await new Promise((resolve) => setTimeout(resolve, Math.min(left(), 1000)));
}

/** @param {number} wait In milliseconds. */
function reportWait(wait) {
  const length =
    wait > 90_000 ? counted(Math.ceil(wait / 60_000), "minute") : counted(Math.ceil(wait / 1000), "second");
  const advice = "Keep this page open and your rolls go then, or tap Copy in the log and paste them into the channel.";
  notify("discord-wait", `Discord takes no more posts for ${length}. ${advice}`);
}

/** @param {string} cause It is said once, and not at every roll of an evening with no signal. */
function reportFailure(cause) {
  if (cause === lastFailure) return;
  lastFailure = cause;
  const again = makeButton("Try posting again", () => sendAgain());
  notify("discord", `A roll was not posted. ${cause}`, again);
}
