/** Adjusts Material's behaviour without copying its templates or scripts. */
import { restorePlace } from "./history.js";

document.querySelector(".md-search")?.setAttribute("aria-label", "Search");

const searchBox = document.querySelector(".md-search__input");

// Material searches only when a key comes up, which misses pasting, dictation and a phone's suggested words.
searchBox?.addEventListener("input", () => searchBox.dispatchEvent(new Event("keyup")));

// search.js favours the game that is open. Material keeps the worker to itself, so this is the only way to tell it.
const searchingFrom = new BroadcastChannel("searching-from");
for (const type of ["focus", "beforeinput"]) {
  searchBox?.addEventListener(type, () => searchingFrom.postMessage(location.href));
}

/** The search result being opened. On a slow load, Material would restore the previous page's scroll position. */
let followedHit = "";
function scrollToHit() {
  if (followedHit === location.href) {
    scrollTo(0, 0);
    const heading = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    // Material leaves room for the header only above the :target, which a slow phone may not have set yet.
    heading?.style.setProperty("scroll-margin-top", "3.4rem");
    heading?.scrollIntoView();
  }
  followedHit = "";
}

// On a phone, Material pins the page while search is open, and puts it back where it was after following a hit.
document.querySelector(".md-search-result")?.addEventListener("click", (event) => {
  const hit = /** @type {Element} */ (event.target).closest("a");
  if (!hit || !document.body.hasAttribute("data-md-scrolllock")) return;
  const before = -Number.parseInt(document.body.style.top, 10);
  document.body.removeAttribute("data-md-scrolllock");
  document.body.style.top = "";
  scrollTo(0, before);
  if (hit.pathname !== location.pathname) {
    followedHit = hit.href;
    return;
  }
  // Material would take a second visit to the same heading for a step back.
  event.stopPropagation();
  document.getElementById("__search")?.click();
  if (hit.hash) return;
  event.preventDefault();
  scrollTo(0, 0);
});

// Previews can wait for the page, and for its Python to be on its way.
const loadPreviews = () => import("./previews.js").catch(() => undefined);
addEventListener("load", () => setTimeout(loadPreviews), { once: true });

function adjustPage() {
  const here = /** @type {HTMLElement | null} */ (document.querySelector(".game-pages [aria-current]"));
  here?.parentElement?.scrollTo({ left: here.offsetLeft + here.offsetWidth / 2 - innerWidth / 2 });
  // A line may break at any hyphen, even that of --strict, and CSS cannot tell a short key from a long path.
  for (const code of document.querySelectorAll("article :not(pre) > code")) {
    if (/^\S{1,22}$/.test(code.textContent ?? "")) code.classList.add("unbroken");
  }
  // The keyboard must reach whatever scrolls sideways.
  for (const box of document.querySelectorAll(".md-typeset__scrollwrap, .md-typeset pre > code")) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
  }
}

/**
 * @typedef {{next(value: boolean): void}} Subscriber
 * @typedef {{subscribe(listener: (value: boolean) => void): unknown}} Stream One of Material's RxJS observables.
 */
const material = /** @type {Record<"document$" | "tablet$" | "screen$", Stream>} */ (/** @type {unknown} */ (window));

material.document$.subscribe(() => {
  requestAnimationFrame(adjustPage);
  requestAnimationFrame(scrollToHit);
  requestAnimationFrame(restorePlace);
});
addEventListener("resize", adjustPage);

// Material's sidebars follow the screen's width anew on each page, through two streams that never let a follower go,
// which keeps every visited page in memory. Here each stream is followed once, and shared. Material has no hook for
// this, and test_memory.py fails if it stops working.
for (const width$ of [material.tablet$, material.screen$]) {
  /** @type {Set<Subscriber>} */
  const subscribers = new Set();
  let latest = false;
  width$.subscribe((matches) => {
    latest = matches;
    for (const subscriber of subscribers) subscriber.next(matches);
  });
  const Observable = /** @type {new (join: (follower: Subscriber) => () => void) => Stream} */ (width$.constructor);
  const shared$ = new Observable((subscriber) => {
    subscribers.add(subscriber);
    subscriber.next(latest);
    return () => subscribers.delete(subscriber);
  });
  width$.subscribe = shared$.subscribe.bind(shared$);
}
