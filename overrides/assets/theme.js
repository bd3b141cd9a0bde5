/** Mends Material without copying its templates or scripts. */

document.querySelector(".md-search")?.setAttribute("aria-label", "Search");

function mend() {
  // The keyboard must reach whatever scrolls sideways.
  for (const box of document.querySelectorAll(".md-typeset__scrollwrap, .md-typeset pre > code")) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
  }
}

/**
 * @typedef {{next(value: boolean): void}} Follower
 * @typedef {{subscribe(listener: (value: boolean) => void): unknown}} Stream One of Material's RxJS observables.
 */
const material = /** @type {Record<"document$" | "tablet$" | "screen$", Stream>} */ (/** @type {unknown} */ (window));

material.document$.subscribe(() => requestAnimationFrame(mend));
addEventListener("resize", mend);

// Material's sidebars follow the screen's width anew on each page, through two streams that never let a follower go,
// which keeps every visited page in memory. Here each stream is followed once, and shared.
for (const width$ of [material.tablet$, material.screen$]) {
  /** @type {Set<Follower>} */
  const followers = new Set();
  let latest = false;
  width$.subscribe((matches) => {
    latest = matches;
    for (const follower of followers) follower.next(matches);
  });
  const Observable = /** @type {new (join: (follower: Follower) => () => void) => Stream} */ (width$.constructor);
  const shared$ = new Observable((follower) => {
    followers.add(follower);
    follower.next(latest);
    return () => followers.delete(follower);
  });
  width$.subscribe = shared$.subscribe.bind(shared$);
}

export {};
