/** The group's channel: a Discord webhook whose address is a secret, kept on this device alone. */
import { keepOnDevice, onDevice } from "../storage/device.js";

export const MARK = "#discord=";

const WEBHOOK = /^https:\/\/(?:(?:ptb|canary)\.)?discord(?:app)?\.com\/api(?:\/v\d+)?\/webhooks\/(\d+\/[\w-]+)\/?$/;
const LONGEST = 2000;

/**
 * @param {string} text A webhook's address as Discord copies it, or a link that carries one.
 * @returns {string | null} The address in one spelling. Null unless it is Discord's own.
 */
export function webhookIn(text) {
  try {
    const bare = text.trim().replace(/^<(.*)>$/, "$1");
    const url = new URL(bare.includes(MARK) ? decodeURIComponent(bare.split(MARK)[1]) : bare);
    const [, path] = WEBHOOK.exec(url.origin + url.pathname) ?? [];
    const thread = url.searchParams.get("thread_id");
    if (!path || text.length > LONGEST || url.username || !/^\d+$/.test(thread ?? "0")) return null;
    return `https://discord.com/api/webhooks/${path}${thread ? `?thread_id=${thread}` : ""}`;
  } catch {
    return null;
  }
}

/** The stored address is checked again, so that nothing can be sent anywhere but to Discord. */
export function channel() {
  const found = onDevice("channel");
  return found && webhookIn(found.address) === found.address ? found : null;
}

/** @param {Partial<DeviceValues["channel"]>} change */
export function changeChannel(change) {
  keepOnDevice("channel", {
    address: "",
    name: "",
    dead: false,
    notBefore: 0,
    ...channel(),
    ...change,
  });
}

/**
 * Version 10 counts `retry_after` in seconds, and only with `wait` does a lost message give an error.
 * @param {string} address
 * @param {string} content
 */
export function sendTo(address, content) {
  const url = new URL(address.replace("/api/", "/api/v10/"));
  url.searchParams.set("wait", "true");
  const silence = new AbortController();
  setTimeout(() => silence.abort(), 20_000);
  return fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: 4 }), // no pings, and no link previews
    credentials: "omit",
    referrerPolicy: "no-referrer",
    redirect: "error",
    signal: silence.signal,
  });
}
