/**
 * Makes Back do what a reader expects: close the menu or search, or else return to where they were on the last page.
 *
 * Material remembers only a scroll offset. That is 0 while search has the page pinned, and wrong once folds have closed.
 */

/** @typedef {{heading: string, top: number, openFolds: number[]}} Place The nearest heading's id, and where it stood. */

/** @type {Map<string, Place>} By address. */
const places = new Map();
const topOf = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
const folds = () => [...document.querySelectorAll("article details")];
const withoutQuery = () => location.pathname + location.hash;
let shownAddress = withoutQuery();
let shownPage = location.pathname;
let isReturning = false;

function savePlace() {
  const headings = [...document.querySelectorAll("article :is(h1, h2, h3, h4)[id]")];
  const shown = headings.filter((heading) => heading.getClientRects().length);
  const nearest = shown.findLast((heading) => topOf(heading) < innerHeight / 2) ?? shown[0];
  if (!nearest) return;
  const openFolds = folds().flatMap((fold, index) => (fold.hasAttribute("open") ? [index] : []));
  places.set(shownAddress, { heading: nearest.id, top: topOf(nearest), openFolds });
}

/** Call this once a page is drawn, and Material has scrolled it. */
export function restorePlace() {
  shownPage = location.pathname;
  shownAddress = withoutQuery();
  const place = isReturning && places.get(shownAddress);
  isReturning = false;
  if (!place) return;
  const all = folds();
  for (const index of place.openFolds) all[index]?.setAttribute("open", "");
  const heading = document.getElementById(place.heading);
  if (heading) scrollBy(0, topOf(heading) - place.top);
}

// An open menu or search has a history entry of its own, which goes again when it closes.

const overlays = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#__drawer, #__search")]);
const coversThePage = (/** @type {HTMLInputElement} */ toggle) =>
  toggle.checked && (toggle.id === "__drawer" || matchMedia("(max-width: 60em)").matches);
let hasOverlayEntry = false;
/** @type {(() => void) | undefined} What to do once that entry has gone. */
let afterLeavingOverlay;

/** @param {() => void} then */
function leaveOverlayEntry(then) {
  hasOverlayEntry = false;
  afterLeavingOverlay = then;
  history.back();
}

function followOverlays() {
  if (afterLeavingOverlay) return; // this runs again when that step is done
  const isCovered = overlays.some(coversThePage);
  if (isCovered && !hasOverlayEntry) {
    hasOverlayEntry = true;
    history.scrollRestoration = "manual"; // or leaving the entry would scroll the page
    history.pushState(history.state, "");
  } else if (!isCovered && hasOverlayEntry) {
    leaveOverlayEntry(followOverlays);
  }
}

for (const toggle of overlays) toggle.addEventListener("change", followOverlays);

// This listener captures, so that it runs before Material's.
addEventListener(
  "click",
  (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href]");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (hasOverlayEntry || afterLeavingOverlay) {
      // The link's page must follow this page in the history, not the overlay's entry.
      event.preventDefault();
      event.stopPropagation();
      if (hasOverlayEntry) leaveOverlayEntry(() => link.click());
      else afterLeavingOverlay = () => link.click();
      return;
    }
    savePlace();
    isReturning = false;
    if (link.origin === location.origin) shownAddress = link.pathname + link.hash;
  },
  { capture: true },
);

// main.html sends this event, and keeps Material from hearing of the step if it is cancelled.
addEventListener("beforepopstate", (event) => {
  if (hasOverlayEntry || afterLeavingOverlay) {
    event.preventDefault(); // the page has not changed
    const then = afterLeavingOverlay;
    hasOverlayEntry = false;
    afterLeavingOverlay = undefined;
    // The browser sets :target for this entry after the event, which would undo a link followed during it.
    if (then) setTimeout(then);
    else for (const toggle of overlays) if (toggle.checked) toggle.click();
    return;
  }
  if (withoutQuery() === shownAddress) return; // a link to a heading also sends this event
  savePlace();
  shownAddress = withoutQuery();
  isReturning = true;
  if (location.pathname === shownPage) requestAnimationFrame(restorePlace);
});
