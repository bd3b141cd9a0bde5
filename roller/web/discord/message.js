/** A log entry as Discord's Markdown, for a post or the clipboard. No name can format the message or ping anyone. */
import { copy } from "../page/sharing.js";
import { read } from "../storage/store.js";

/** Discord takes 2,000 characters. This leaves room to say that a post is late. */
const LONGEST = 1950;

/** @param {string} id A log entry's. */
export function copyEntry(id) {
  const entry = read(`log:${id}`);
  return entry && copy(message(entry), "Roll");
}

/** @param {LogEntry} entry Any other is an edit, or a move that only keeps the books. */
export function isRoll({ dice, verdict }) {
  return Boolean(dice.length || verdict);
}

/** @param {LogEntry} entry */
export function message(entry) {
  const lines = [heading(entry), ...entry.lines.map((line) => `> ${plain(line, 300)}`)];
  while (lines.length > 1 && lines.join("\n").length > LONGEST) lines.pop();
  return lines.join("\n");
}

/** @param {LogEntry} entry */
export function heading(entry) {
  const who = entry.who.trim() && `**${plain(entry.who, 80)}** · `;
  const verdict = entry.verdict.trim() && `: **${plain(entry.verdict, 500)}**`;
  return who + plain(entry.what, 200) + verdict + remarks(entry);
}

/** @param {LogEntry} entry */
export function remarks({ typed, undone }) {
  return (typed ? " (typed dice)" : "") + (undone ? " (undone)" : "");
}

/**
 * @param {string} text
 * @param {number} longest
 */
function plain(text, longest) {
  const line = text.trim().replace(/\s+/g, " ");
  const cut = line.length > longest ? `${line.slice(0, longest).replace(/[\ud800-\udbff]$/, "")}…` : line;
  return cut.replace(/[\\*_~`|<>#]|\](?=\()/g, "\\$&").replaceAll("@", "@\u200b");
}
