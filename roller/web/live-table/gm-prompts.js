/** The GM's prompts to roll or to open a page. A player gets a notice to tap, and their page never moves by itself. */
import { createButton, createElement } from "../page/dom.js";
import { dismiss, notify, showToast } from "../page/notices.js";
import { isSecret, isSecretPage } from "../page/secrets.js";
import { root, siteUrl } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { deviceId, isGmOf, tableNow } from "../storage/live-table.js";

const STALE_AFTER = 15 * 60_000;

/** @type {Record<string, string>} By topic, the id of the call on screen. */
const shown = {};

/**
 * Sends a prompt. It replaces the last one of its kind to the same players.
 * @param {Omit<GmPrompt, "id" | "time">} prompt
 */
export function sendPrompt(prompt) {
  const gm = getDeviceValue("table-gm") ?? {};
  const earlier = (gm.calls ?? []).filter(({ move, to }) => !move !== !prompt.move || (prompt.to && to !== prompt.to));
  const made = {
    ...prompt,
    text: prompt.text.slice(0, 200),
    id: Math.random().toString(36).slice(2),
    time: tableNow(),
  };
  setDeviceValue("table-gm", { ...gm, calls: [...earlier, made].slice(-20) });
  showToast(prompt.move ? `Asked for ${made.text}.` : `Sent ${made.text} to the table.`);
}

/**
 * Lists this page and each of its headings, except those that are secret.
 * @returns {{text: string, address: string}[]}
 */
export function linkTargetsOnPage() {
  if (isSecretPage()) return [];
  const path = location.pathname.slice(root.pathname.length - 1);
  /** @param {Element | null} heading */
  const wordsOf = (heading) => heading?.textContent?.replace(/[¶#]\s*$/, "").trim() || "A page";
  /** @param {Element} heading */
  const isPublic = (heading) => !isSecret(heading) && !heading.querySelector(".secret");
  const title = wordsOf([...document.querySelectorAll("article h1")].find(isPublic) ?? null);
  const headings = [...document.querySelectorAll("article :is(h2, h3)[id]")].filter(isPublic);
  return [
    { text: title, address: path },
    ...headings.map((heading) => ({
      text: `${title}: ${wordsOf(heading)}`,
      address: `${path}#${encodeURIComponent(heading.id)}`,
    })),
  ];
}

/** Shows a player the GM's latest prompts. */
export function showPrompts() {
  const table = getDeviceValue("table");
  const calls = table && !isGmOf(table) ? (getDeviceValue("table-gm")?.calls ?? []) : [];
  const mine = calls.filter(
    ({ to, time }) => (!to || to === deviceId(table?.me ?? "")) && tableNow() - time < STALE_AFTER,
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
 * Shows one prompt as a notice, unless it has been answered.
 * @param {string} topic
 * @param {GmPrompt | undefined} prompt
 */
function show(topic, prompt) {
  const open = prompt && getDeviceValue("table-answered")?.[topic] !== prompt.id ? prompt : undefined;
  if (shown[topic] === (open?.id ?? "")) return;
  shown[topic] = open?.id ?? "";
  dismiss(topic);
  if (!open) return;
  const answered = () => setDeviceValue("table-answered", { ...getDeviceValue("table-answered"), [topic]: open.id });
  const url = open.address?.startsWith("/") && siteUrl(open.address);
  const link =
    url &&
    createElement("a", { href: url.href, className: "r-button", onclick: () => setTimeout(answered) }, open.text);
  if (!open.move && !link) return;
  const line = link ? ["The GM shows", link] : ["The GM asks for", createButton(open.text, () => roll(open, answered))];
  notify(topic, ...line).lastElementChild?.addEventListener("click", answered);
}

/**
 * Rolls the move that the GM asked for. From any page but the play page it goes there, and the notice stays.
 * @param {GmPrompt} call
 * @param {() => void} answered
 */
function roll({ move = "" }, answered) {
  const table = getDeviceValue("table");
  const sheet = document.querySelector(`roller-sheet[game="${CSS.escape(table?.game ?? "")}"]`);
  if (sheet instanceof HTMLElement) {
    sheet.dispatchEvent(new CustomEvent("roller-gm-prompt", { detail: move }));
    return answered();
  }
  const link = createElement("a", { href: table?.page });
  document.body.append(link);
  link.click(); // as a link, so that Python keeps running
  link.remove();
}
