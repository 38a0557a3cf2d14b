// The shared screen. It only watches: it puts what the stream sends in place, and makes it fit.

import { parsed } from "./asking.js";
import { morph } from "./morph.js";
import { follow } from "./stream.js";
import { arrange, rereadCards, showCards } from "./tv-log.js";
import { rereadJoinLink } from "./tv.js";

const SMALLEST = 0.3;
const STEP = 0.94;
const header = document.getElementById("header");

/** Shrinks the type in a box until its content fits. The server's sizes suit most tables, but a name can be long. */
function fit(box) {
  for (let scale = 1; scale > SMALLEST; scale *= STEP) {
    box.style.setProperty("--fit", scale.toFixed(3));
    if (box.firstElementChild.offsetHeight <= box.clientHeight) return;
  }
}

/** The stage comes last, since it has what the others leave. */
function fitAll() {
  for (const box of ["body > header", "#creatures", "#stage"]) fit(document.querySelector(box));
}

follow((html) => {
  const [elements, stamp] = [parsed(html), header.dataset.log];
  showCards(elements.filter((each) => each.tagName === "ARTICLE"));
  for (const fresh of elements.filter((each) => each.tagName !== "ARTICLE")) {
    const old = document.getElementById(fresh.id);
    if (old) morph(old, fresh);
    if (fresh.id === "join-link") rereadJoinLink();
  }
  if (header.dataset.log !== stamp) rereadCards().then(fitAll);
  fitAll();
});

addEventListener("resize", fitAll);
arrange();
fitAll();
