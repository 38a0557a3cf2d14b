// Menus and "More…" float over the page, and close when they are done with.

let usedAt = -Infinity;

/** One that opens in the page's own flow stays until it is closed by hand. */
export function closeFolds(except) {
  for (const fold of document.querySelectorAll(".fold[open]")) {
    const floats = getComputedStyle(fold.lastElementChild).position === "absolute";
    if (floats && !fold.contains(except ?? null)) fold.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".fold > summary")) usedAt = performance.now();
  if (target.isConnected) closeFolds(target);
});

document.addEventListener("input", ({ target }) => {
  if (target.closest(".fold")) usedAt = performance.now();
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.activeElement.closest(".fold[open]")?.querySelector("summary").focus();
  closeFolds();
});

// A slow reply must not close one that is already in use for the next tap.
document.addEventListener("tohit:sent", ({ detail: tap }) => tap.done && usedAt <= tap.at && closeFolds());
