/**
 * Posts log entries to the group's channel in the background, in order and once each.
 *
 * Web Locks coordinate the tabs: each post has a lock, held by the tab that is sending it, and all posts queue for one
 * more. Closing a tab releases both.
 */

import { createButton } from "../page/dom.js";
import { isPrivate } from "../page/group-play.js";
import { dismiss, notify, pluralize } from "../page/notices.js";
import { root } from "../runtime/site.js";
import { deviceEntries, getDeviceValue, setDeviceValue } from "../storage/device.js";
import { onLog, openCharacter } from "../storage/records.js";
import { emitChange } from "../storage/store.js";
import { channel, postToWebhook, updateChannel } from "./channel.js";
import { formatHeading, formatMessage, isRoll } from "./message.js";

export const WEBHOOK_DELETED =
  "This webhook no longer exists on Discord, so posting has stopped. Ask your GM for a new link.";

const LOCK = `roller-discord:${root.pathname}:`;
const UNDONE_SUFFIX = "-undone";
const LATE_AFTER = 60_000;
const LONG_WAIT = 10_000;
const NEEDS_A_THREAD = 220001;
const FORUM_ADVICE =
  "This webhook is for a forum channel, which takes messages only inside a post. Ask your GM to make the webhook in " +
  "a text channel, or to add ?thread_id= and the post's id to its address, and then for a new link.";
const TOO_OLD_TO_RESUME = 10 * 60_000;

/** @type {Set<string>} */
const sending = new Set();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let lastFailure = "";

/**
 * Queues a post for a roll. Edits are not posted.
 * @param {LogEntry} entry
 */
function post(entry) {
  if (!channel() || !isRoll(entry)) return;
  addPost(entry.id, formatMessage(withAuthor(entry)), isPrivate(entry) ? "private" : "waiting");
}

/**
 * Posts that a roll was undone, if the group may have seen it.
 * @param {LogEntry} entry
 */
function postUndone(entry) {
  const first = getDeviceValue(`post:${entry.id}`);
  if (!first) return;
  const undone = withAuthor({ ...entry, undone: true });
  if (first.state === "private" || first.state === "refused") {
    setDeviceValue(`post:${entry.id}`, { ...first, content: formatMessage(undone) });
  } else {
    addPost(entry.id + UNDONE_SUFFIX, formatHeading(undone), "waiting");
  }
}

/**
 * Returns the state of each post that has not arrived, by its log entry's id.
 * @returns {Promise<Map<string, Post["state"] | "sending">>}
 */
export async function unsent() {
  const before = posts().filter((each) => each.state !== "sent");
  const locks = before.length ? ((await navigator.locks?.query())?.held ?? []) : [];
  /** @param {string} id */
  const isSending = (id) => sending.has(id) || locks.some(({ name }) => name === LOCK + id);
  return new Map(
    before.reverse().map(({ id, state }) => [id.replace(UNDONE_SUFFIX, ""), isSending(id) ? "sending" : state]),
  );
}

/**
 * Retries the post of one log entry, or with no id, all that failed.
 * @param {string} [id]
 */
export function sendAgain(id) {
  if (channel()?.dead) return notify("discord", WEBHOOK_DELETED);
  dismiss("discord");
  lastFailure = "";
  for (const each of posts()) if (id ? each.id.startsWith(id) : each.state !== "private") send(each.id);
}

/** Starts posting new log entries, and resumes the posts that a closed or reloaded tab left waiting. */
export function startPosting() {
  onLog("added", post);
  onLog("undone", postUndone);
  onLog("removed", forgetPost);
  for (const { id, state, time } of posts()) if (state === "waiting" && Date.now() - time < TOO_OLD_TO_RESUME) send(id);
}

export function forgetPosts() {
  for (const { id } of posts()) setDeviceValue(`post:${id}`, null);
}

/**
 * Deletes an entry's stored posts, unless they are being sent.
 * @param {LogEntry} entry
 */
function forgetPost(entry) {
  for (const id of [entry.id, entry.id + UNDONE_SUFFIX]) if (!sending.has(id)) setDeviceValue(`post:${id}`, null);
}

/** Returns the stored posts, oldest first. */
function posts() {
  const found = deviceEntries("post").map(([id, each]) => ({ id, ...each }));
  return found.sort((first, second) => first.time - second.time);
}

/**
 * Fills in who rolled. A calculator's roll has no character, so it gets the player's name.
 * @param {LogEntry} entry
 */
function withAuthor(entry) {
  const playing = openCharacter(entry.game)?.fields.name;
  return { ...entry, who: entry.who || channel()?.name.trim() || String(playing || "Someone") };
}

/**
 * Stores a post, and sends it unless it is private.
 * @param {string} id
 * @param {string} content
 * @param {Post["state"]} state
 */
function addPost(id, content, state) {
  setDeviceValue(`post:${id}`, { content, time: Date.now(), state });
  if (state === "waiting") send(id);
}

/**
 * Sends a post when its turn comes.
 * A site without HTTPS has no locks, and each tab then keeps its own order.
 * @param {string} id
 */
async function send(id) {
  const address = channel()?.address;
  const found = getDeviceValue(`post:${id}`);
  if (!address || !found || found.state === "sent" || sending.has(id)) return;
  sending.add(id);
  emitChange("post");
  if (navigator.locks) {
    const deliverInOrder = () => navigator.locks.request(LOCK, () => deliver(id, address));
    await navigator.locks.request(LOCK + id, { ifAvailable: true }, (lock) => lock && deliverInOrder());
  } else {
    queue = queue.then(() => deliver(id, address));
    await queue;
  }
  sending.delete(id);
  emitChange("post");
}

/**
 * Makes the request for one post, and handles Discord's answer.
 * @param {string} id
 * @param {string} address The one in force when it was rolled. It goes to no other unless the player says so.
 * @returns {Promise<void>}
 */
async function deliver(id, address) {
  const wait = (channel()?.notBefore ?? 0) - Date.now();
  if (wait > LONG_WAIT) reportWait(wait);
  if (wait > 0) await waitForRateLimit(address);
  dismiss("discord-wait");
  const [settings, found] = [channel(), getDeviceValue(`post:${id}`)];
  if (!found || found.state === "sent") return;
  /** @param {Post["state"]} state */
  const mark = (state) => {
    const content = state === "sent" ? "" : found.content;
    if (channel()) setDeviceValue(`post:${id}`, { ...found, content, state });
  };
  if (settings?.address !== address || settings.dead) return mark("refused");
  if (!navigator.onLine) {
    mark("refused");
    return reportFailure("You are offline.");
  }

  mark("tried");
  const late = Date.now() - found.time > LATE_AFTER ? `\nRolled at <t:${Math.floor(found.time / 1000)}:t>` : "";
  const response = await postToWebhook(address, found.content + late).catch(() => null);
  if (!response) return reportFailure("Discord did not answer. Check your connection, and any ad blocker.");
  if (response.ok) {
    lastFailure = "";
    return mark("sent");
  }
  if (response.status === 429) {
    mark("waiting");
    const retryAfter = (await response.json().catch(() => null))?.retry_after ?? response.headers.get("Retry-After");
    if (channel()?.address === address) updateChannel({ notBefore: Date.now() + 1000 * (Number(retryAfter) || 5) });
    return deliver(id, address);
  }
  if (response.status < 500) mark("refused");
  if ((await response.json().catch(() => null))?.code === NEEDS_A_THREAD) {
    notify("discord", `A roll was not posted. ${FORUM_ADVICE}`);
    return;
  }
  if (![401, 404].includes(response.status)) return reportFailure(`Discord answered with error ${response.status}.`);
  if (channel()?.address === address) updateChannel({ dead: true }); // asking again gets the sender restricted
  notify("discord", WEBHOOK_DELETED);
}

/**
 * Waits until Discord accepts posts again, or the player has left this channel.
 * @param {string} address
 */
async function waitForRateLimit(address) {
  const left = () => (channel()?.address === address ? (channel()?.notBefore ?? 0) - Date.now() : 0);
  while (left() > 0) await new Promise((resolve) => setTimeout(resolve, Math.min(left(), 1000)));
}

/**
 * Tells the player about a long rate limit.
 * @param {number} wait In milliseconds.
 */
function reportWait(wait) {
  const length =
    wait > 90_000 ? pluralize(Math.ceil(wait / 60_000), "minute") : pluralize(Math.ceil(wait / 1000), "second");
  const advice = "Keep this page open and your rolls go then, or tap Copy in the log and paste them into the channel.";
  notify("discord-wait", `Discord takes no more posts for ${length}. ${advice}`);
}

/**
 * Tells the player that a post failed, once for each cause.
 * @param {string} cause
 */
function reportFailure(cause) {
  if (cause === lastFailure) return;
  lastFailure = cause;
  const again = createButton("Try posting again", () => sendAgain());
  notify("discord", `A roll was not posted. ${cause}`, again);
}
