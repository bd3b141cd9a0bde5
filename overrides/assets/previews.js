/** Shows where a link within the book leads: on hover, on a long press, or when the keyboard reaches it. */

const DELAYS = { hover: 350, press: 450, leaving: 250 }; // milliseconds
const MAX_CHARACTERS = 900;
const MARGIN = 8; // pixels
const NOT_PREVIEWED = 'nav, .headerlink, .footnote-backref, .md-button, a[class^="r-"], .r-games, .r-card';
const NOT_SHOWN = "script, meta, .headerlink, .r-why, .r-mark, .r-result, nav, [data-state]:not(roller-inline)";

const card = Object.assign(document.createElement("div"), {
  id: "link-preview",
  className: "md-typeset",
  hidden: true,
});
card.role = "tooltip";
document.body.append(card);

/** @type {Map<string, Promise<Document | null>>} The last few pages, which the offline copy serves like any other. */
const pages = new Map();
/** @type {HTMLAnchorElement | null} */
let previewedLink = null;
/** @type {HTMLAnchorElement | null} */
let hovered = null;
let timer = 0;
let isPressing = false;

/**
 * Returns the previewable link that contains an event's target.
 * @param {EventTarget | null} target
 */
function linkAt(target) {
  const link = target instanceof Element ? target.closest("article a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || link.closest(NOT_PREVIEWED)) return null;
  return link.href.startsWith(new URL("..", import.meta.url).href) && /(\/|\.html)$/.test(link.pathname) ? link : null;
}

/**
 * Fetches and parses a page, with a small cache.
 * @param {string} path
 */
async function fetchPage(path) {
  if (path === location.pathname) return document;
  if (!pages.has(path)) {
    const read = async (/** @type {Response} */ response) =>
      response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
    pages.set(
      path,
      fetch(path).then(read, () => null),
    );
  }
  const page = await pages.get(path);
  if (!page || pages.size > 8) pages.delete(page ? [...pages.keys()][0] : path);
  return page;
}

/**
 * Returns the blocks to preview: a heading with its opening blocks, or the one block that the hash names.
 * @param {Document} page
 * @param {string} hash
 */
function blocksAt(page, hash) {
  const named = page.getElementById(decodeURIComponent(hash.slice(1)) || "top") ?? page.querySelector("article h1");
  const first = named?.closest(".r-rollable") ?? named?.closest("h1, h2, h3, h4, h5, h6") ?? named;
  if (!first) return [];
  const blocks = [first];
  let letters = 0;
  for (let next = first.nextElementSibling; next && /^H\d$/.test(first.tagName); next = next.nextElementSibling) {
    if (letters > MAX_CHARACTERS || (/^H\d$/.test(next.tagName) && next.tagName <= first.tagName)) break;
    blocks.push(next);
    letters += next.querySelector("[data-state]:not(roller-inline)") ? 0 : (next.textContent ?? "").length;
  }
  return blocks;
}

/**
 * Copies blocks without their interactive parts, and makes their URLs absolute.
 * @param {Element[]} blocks
 * @param {string} base
 */
function staticCopy(blocks, base) {
  const holder = document.implementation.createHTMLDocument().body;
  holder.append(...blocks.map((block) => holder.ownerDocument.importNode(block, true)));
  for (const part of holder.querySelectorAll(NOT_SHOWN)) part.remove();
  for (const dice of holder.querySelectorAll("roller-inline, roller-link")) dice.replaceWith(dice.textContent ?? "");
  for (const link of holder.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  for (const part of holder.querySelectorAll("[id]")) part.removeAttribute("id");
  for (const part of holder.querySelectorAll("[src]")) {
    part.setAttribute("src", new URL(part.getAttribute("src") ?? "", base).href);
  }
  return holder;
}

/**
 * Shows a link's preview next to it.
 * @param {HTMLAnchorElement} link
 */
async function show(link) {
  const page = await fetchPage(link.pathname);
  const copy = page && staticCopy(blocksAt(page, link.hash), link.href);
  if (previewedLink !== link || !link.isConnected || !copy?.textContent?.trim()) return;
  card.replaceChildren(...copy.childNodes);
  card.hidden = false;
  card.scrollTop = 0;
  link.setAttribute("aria-describedby", card.id);
  const { left, top, bottom } = link.getBoundingClientRect();
  const fitsBelow = bottom + card.offsetHeight + MARGIN < innerHeight || top < innerHeight / 2;
  card.style.top = `${scrollY + (fitsBelow ? bottom + MARGIN : top - card.offsetHeight - MARGIN)}px`;
  card.style.left = `${Math.max(MARGIN, Math.min(left, document.body.clientWidth - card.offsetWidth - MARGIN))}px`;
}

/**
 * Shows a link's preview after a delay. Null hides it.
 * @param {HTMLAnchorElement | null} link
 * @param {number} delay
 */
function schedulePreview(link, delay) {
  clearTimeout(timer);
  if (link === previewedLink) return;
  timer = setTimeout(() => {
    previewedLink?.removeAttribute("aria-describedby");
    card.hidden = true;
    previewedLink = link;
    if (link) show(link);
  }, delay);
}

// Not pointerover, which also comes when the page moves under a resting mouse.
addEventListener("pointermove", ({ target, pointerType }) => {
  if (pointerType === "touch") return;
  const link = target instanceof Node && card.contains(target) ? previewedLink : linkAt(target);
  if (link !== hovered) schedulePreview(link, link ? DELAYS.hover : DELAYS.leaving);
  hovered = link;
});
addEventListener("pointerdown", ({ target, pointerType }) => {
  if (target instanceof Node && card.contains(target)) return;
  const link = pointerType === "touch" ? linkAt(target) : null;
  isPressing = Boolean(link) && link !== previewedLink; // a tap on a link that is on show follows it
  schedulePreview(link, link ? DELAYS.press : 0);
});
for (const type of ["pointerup", "pointercancel"])
  addEventListener(type, () => {
    if (isPressing) clearTimeout(timer);
  });
addEventListener("contextmenu", (event) => {
  const link = isPressing && linkAt(event.target);
  if (!link) return;
  event.preventDefault();
  schedulePreview(link, 0);
});
addEventListener(
  "click",
  (event) => {
    if (isPressing && previewedLink && linkAt(event.target) === previewedLink) {
      event.preventDefault();
      event.stopPropagation();
    } else if (!(event.target instanceof Node && card.contains(event.target))) schedulePreview(null, 0);
    isPressing = false;
  },
  true,
);
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(":focus-visible")) schedulePreview(linkAt(target), DELAYS.hover);
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") schedulePreview(null, 0);
});
addEventListener("popstate", () => schedulePreview(null, 0));

export {};
