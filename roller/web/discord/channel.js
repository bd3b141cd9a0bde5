/** The group's channel: a Discord webhook whose address is a secret, kept on this device alone. */
import { getDeviceValue, setDeviceValue } from "../storage/device.js";

export const DISCORD_LINK_PREFIX = "#discord=";

const WEBHOOK = /^https:\/\/(?:(?:ptb|canary)\.)?discord(?:app)?\.com\/api(?:\/v\d+)?\/webhooks\/(\d+\/[\w-]+)\/?$/;
const MAX_ADDRESS_LENGTH = 2000;

/**
 * Extracts a Discord webhook's address from a text.
 * @param {string} text A webhook's address as Discord copies it, or a link that carries one.
 * @returns {string | null} The address in one spelling. Null unless it is Discord's own.
 */
export function parseWebhook(text) {
  try {
    const bare = text.trim().replace(/^<(.*)>$/, "$1");
    const url = new URL(
      bare.includes(DISCORD_LINK_PREFIX) ? decodeURIComponent(bare.split(DISCORD_LINK_PREFIX)[1]) : bare,
    );
    const [, path] = WEBHOOK.exec(url.origin + url.pathname) ?? [];
    const thread = url.searchParams.get("thread_id");
    if (!path || text.length > MAX_ADDRESS_LENGTH || url.username || !/^\d+$/.test(thread ?? "0")) return null;
    return `https://discord.com/api/webhooks/${path}${thread ? `?thread_id=${thread}` : ""}`;
  } catch {
    return null;
  }
}

/** Returns the stored channel. Its address is checked again, so that nothing can be sent anywhere but to Discord. */
export function channel() {
  const found = getDeviceValue("channel");
  return found && parseWebhook(found.address) === found.address ? found : null;
}

/**
 * Updates the stored channel.
 * @param {Partial<DeviceValues["channel"]>} change
 */
export function updateChannel(change) {
  setDeviceValue("channel", {
    address: "",
    name: "",
    dead: false,
    notBefore: 0,
    ...channel(),
    ...change,
  });
}

/**
 * Posts a message.
 * It uses version 10 of Discord's API, which counts `retry_after` in seconds. Without `wait`, Discord would not
 * report a lost message.
 * @param {string} address
 * @param {string} content
 */
export function postToWebhook(address, content) {
  const url = new URL(address.replace("/api/", "/api/v10/"));
  url.searchParams.set("wait", "true");
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), 20_000);
  return fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: 4 }), // no pings, and no link previews
    credentials: "omit",
    referrerPolicy: "no-referrer",
    redirect: "error",
    signal: timeout.signal,
  });
}
