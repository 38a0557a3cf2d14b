// Puts cards in the log: each once, in order, and without moving anyone who is reading older ones.

import { ask, pause } from "./asking.js";
import { morph } from "./morph.js";

const RETRY = 3000;
const log = document.getElementById("log");
const scroller = document.getElementById("scroller");
const earlier = document.getElementById("earlier");
const order = (card) => Number(card.dataset.order);
const isAtEnd = () => scroller.scrollTop > -48;
let bottom = scroller.getBoundingClientRect().bottom;
let rereading = 0;
let streamed = new Set(); // The ids of cards that have come live since a page was asked for, and so are newer than it.

export function showCards(cards, { live, gone = [] }) {
  const top = scroller.getBoundingClientRect().top;
  const anchor = isAtEnd() ? null : [...log.children].find((card) => !gone.includes(card) && card.getBoundingClientRect().bottom > top);
  const before = anchor?.getBoundingClientRect().top;
  const said = [];
  for (const card of gone) card.remove();
  for (const card of cards) {
    if (live) streamed.add(card.id);
    const old = document.getElementById(card.id);
    const sentence = card.getAttribute("aria-label");
    if (old) {
      if (old.getAttribute("aria-label") !== sentence) said.push(`Changed: ${sentence}`);
      morph(old, card);
    } else if (!live || !isBeforeThePage(card)) {
      insert(card);
      if (live) card.classList.add("arriving");
      said.push(sentence);
    }
  }
  if (anchor) scroller.scrollTop += anchor.getBoundingClientRect().top - before;
  else showNewest();
  if (live && said.length) announce(said);
}

export function showNewest() {
  scroller.scrollTop = 0;
}

export function showEarlierLink(fresh) {
  earlier.textContent = "";
  earlier.append(...fresh.childNodes);
}

/** A foe has been revealed or hidden, or a setting changed, so every card on the page may read differently, or go. */
export async function rereadCards() {
  const mine = ++rereading;
  const oldest = earlier.firstElementChild && log.firstElementChild ? order(log.firstElementChild) : -Infinity;
  let [address, below] = [`${document.body.dataset.base}cards/`, Infinity];
  while (address && mine === rereading) {
    streamed = new Set();
    const reply = await ask(address);
    if (mine !== rereading || reply?.turnedAway) return;
    if (!reply) {
      await pause(RETRY);
      continue;
    }
    const cards = reply.elements.filter((each) => each.tagName === "ARTICLE");
    address = reply.elements.find((each) => each.id === earlier.id).querySelector("a")?.getAttribute("hx-get");
    const from = address ? Math.min(below, ...cards.map(order)) : -Infinity;
    // The reader may have paged further back meanwhile.
    const wanted = Math.min(oldest, log.firstElementChild ? order(log.firstElementChild) : Infinity);
    replaceCards(cards.filter((card) => order(card) >= wanted), from, below);
    if (from <= wanted) return;
    below = from;
  }
}

/** These are now all the cards whose order is at least `from`, and under `below`. */
function replaceCards(cards, from, below) {
  const ids = new Set([...streamed, ...cards.map((card) => card.id)]);
  const gone = [...log.children].filter((card) => order(card) >= from && order(card) < below && !ids.has(card.id));
  showCards(cards.filter((card) => !streamed.has(card.id)), { gone });
}

// A correction to a card that has not been paged back to. Showing it would leave a gap.
function isBeforeThePage(card) {
  return earlier.firstElementChild && log.firstElementChild && order(card) < order(log.firstElementChild);
}

function insert(card) {
  let previous = log.lastElementChild;
  while (previous && order(previous) > order(card)) previous = previous.previousElementSibling;
  if (previous) previous.after(card);
  else log.prepend(card);
}

function announce(sentences) {
  const latest = sentences.slice(-3).map((sentence) => Object.assign(document.createElement("span"), { textContent: `${sentence} ` }));
  const announcer = document.getElementById("announcer");
  announcer.textContent = "";
  announcer.append(...latest);
}

// The log hangs from its foot, which moves when the form under it grows or a question takes its place.
new ResizeObserver(() => {
  const was = bottom;
  bottom = scroller.getBoundingClientRect().bottom;
  if (!isAtEnd()) scroller.scrollTop += bottom - was;
}).observe(scroller);
