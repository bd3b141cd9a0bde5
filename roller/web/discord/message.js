/** Formats a log entry as Discord Markdown. Names are escaped, so they cannot format the message or ping anyone. */
import { copyToClipboard } from "../page/sharing.js";
import { MAX_NAME_LENGTH } from "../protocol/constants.js";
import { read } from "../storage/store.js";

/** Discord takes 2,000 characters. This leaves room to say that a post is late. */
const MAX_MESSAGE_LENGTH = 1950;

/**
 * Copies a log entry to the clipboard.
 * @param {string} id A log entry's.
 */
export function copyEntry(id) {
  const entry = read(`log:${id}`);
  return entry && copyToClipboard(formatMessage(entry), "Roll");
}

/**
 * Whether an entry is a roll, rather than an edit or a bookkeeping move.
 * @param {LogEntry} entry
 */
export function isRoll({ dice, verdict }) {
  return Boolean(dice.length || verdict);
}

/**
 * Formats an entry with as many of its steps as fit.
 * @param {LogEntry} entry
 */
export function formatMessage(entry) {
  const lines = [formatHeading(entry), ...entry.lines.map((line) => `> ${escapeMarkdown(line, 300)}`)];
  while (lines.length > 1 && lines.join("\n").length > MAX_MESSAGE_LENGTH) lines.pop();
  return lines.join("\n");
}

/**
 * Formats an entry's first line.
 * @param {LogEntry} entry
 */
export function formatHeading(entry) {
  const who = entry.who.trim() && `**${escapeMarkdown(entry.who, MAX_NAME_LENGTH)}** · `;
  const verdict = entry.verdict.trim() && `: **${escapeMarkdown(entry.verdict, 500)}**`;
  return who + escapeMarkdown(entry.what, 200) + verdict + remarks(entry);
}

/**
 * Returns the notes "(typed dice)" and "(undone)" where they apply.
 * @param {LogEntry} entry
 */
export function remarks({ typed, undone }) {
  return (typed ? " (typed dice)" : "") + (undone ? " (undone)" : "");
}

/**
 * Shortens a text to one line, and escapes it.
 * @param {string} text
 * @param {number} maxLength
 */
function escapeMarkdown(text, maxLength) {
  const line = text.trim().replace(/\s+/g, " ");
  const cut = line.length > maxLength ? `${line.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "")}…` : line;
  return cut.replace(/[\\*_~`|<>#]|\](?=\()/g, "\\$&").replaceAll("@", "@\u200b");
}
