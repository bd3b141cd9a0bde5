/** Mends what Material's markup lacks for keyboards and screen readers, without copying its templates. */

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

export {};
