/** Mends Material without copying its templates or scripts. */

document.querySelector(".md-search")?.setAttribute("aria-label", "Search");

function mend() {
  // The keyboard must reach whatever scrolls sideways.
  for (const box of document.querySelectorAll(".md-typeset__scrollwrap, .md-typeset pre > code")) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
  }
}

/** @type {{document$: {subscribe(listener: () => void): void}}} */ (
  /** @type {unknown} */ (window)
).document$.subscribe(() => requestAnimationFrame(mend));
addEventListener("resize", mend);

// Material's sidebars listen to the screen's width anew on each page and never stop, which keeps every visited page in
// memory. They do so through this outdated method, so here a listener ends with its page. Those for the whole visit
// were added before this script ran.
let page = document.querySelector(".md-container");
let listening = new AbortController();
MediaQueryList.prototype.addListener = function (listener) {
  if (!page?.isConnected) {
    listening.abort();
    [page, listening] = [document.querySelector(".md-container"), new AbortController()];
  }
  if (listener) this.addEventListener("change", listener, { signal: listening.signal });
};

export {};
