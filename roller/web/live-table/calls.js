/** The GM asks for a roll or shows a page. A player gets a line to tap, and their page never moves by itself. */
import { make, makeButton } from "../page/dom.js";
import { confirmBriefly, dismiss, notify } from "../page/notices.js";
import { root } from "../runtime/site.js";
import { siteUrl } from "../runtime/tables.js";
import { keepOnDevice, onDevice } from "../storage/device.js";
import { sourceOf, tableNow } from "../storage/table.js";

const STALE_AFTER = 15 * 60_000;

/** @type {Record<string, string>} By topic, the id of the call on show. */
const shown = {};

/**
 * It takes the place of the last of its kind to the same players.
 * @param {Omit<GmCall, "id" | "time">} call
 */
export function makeCall(call) {
  const gm = onDevice("table-gm") ?? {};
  const earlier = (gm.calls ?? []).filter(({ move, to }) => !move !== !call.move || (call.to && to !== call.to));
  const made = { ...call, text: call.text.slice(0, 200), id: Math.random().toString(36).slice(2), time: tableNow() };
  keepOnDevice("table-gm", { ...gm, calls: [...earlier, made].slice(-20) });
  confirmBriefly(call.move ? `Asked for ${made.text}.` : `Sent ${made.text} to the table.`);
}

/** @returns {{text: string, address: string}[]} This page, and each of its headings. */
export function placesHere() {
  const path = location.pathname.slice(root.pathname.length - 1);
  /** @param {Element | null} heading */
  const wordsOf = (heading) => heading?.textContent?.replace(/[¶#]\s*$/, "").trim() || document.title;
  const title = wordsOf(document.querySelector("article h1"));
  const headings = [...document.querySelectorAll("article :is(h2, h3)[id]")];
  return [
    { text: title, address: path },
    ...headings.map((heading) => ({
      text: `${title}: ${wordsOf(heading)}`,
      address: `${path}#${encodeURIComponent(heading.id)}`,
    })),
  ];
}

export function showCalls() {
  const table = onDevice("table");
  const calls = table && table.me !== table.gm ? (onDevice("table-gm")?.calls ?? []) : [];
  const mine = calls.filter(
    ({ to, time }) => (!to || to === sourceOf(table?.me ?? "")) && tableNow() - time < STALE_AFTER,
  );
  show(
    "call-roll",
    mine.findLast(({ move }) => move),
  );
  show(
    "call-page",
    mine.findLast(({ address }) => address),
  );
}

/**
 * @param {string} topic
 * @param {GmCall | undefined} call
 */
function show(topic, call) {
  const open = call && onDevice("table-answered")?.[topic] !== call.id ? call : undefined;
  if (shown[topic] === (open?.id ?? "")) return;
  shown[topic] = open?.id ?? "";
  dismiss(topic);
  if (!open) return;
  const answered = () => keepOnDevice("table-answered", { ...onDevice("table-answered"), [topic]: open.id });
  const url = open.address?.startsWith("/") && siteUrl(open.address);
  const link =
    url && make("a", { href: url.href, className: "r-button", onclick: () => setTimeout(answered) }, open.text);
  if (!open.move && !link) return;
  const line = link ? ["The GM shows", link] : ["The GM asks for", makeButton(open.text, () => roll(open, answered))];
  notify(topic, ...line).lastElementChild?.addEventListener("click", answered);
}

/**
 * On the play page the tap rolls. From any other it leads there, and the line stays.
 * @param {GmCall} call
 * @param {() => void} answered
 */
function roll({ move = "" }, answered) {
  const table = onDevice("table");
  const sheet = document.querySelector(`roller-sheet[game="${CSS.escape(table?.game ?? "")}"]`);
  if (sheet instanceof HTMLElement) {
    sheet.dispatchEvent(new CustomEvent("roller-called", { detail: move }));
    return answered();
  }
  const link = make("a", { href: table?.page });
  document.body.append(link);
  link.click(); // as a link, so that Python keeps running
  link.remove();
}
