// The shared screen's log. The roll that was last made or changed is large, two more cards are lines, and the rest
// are only for screen readers.

import { ask, pause } from "./asking.js";

const KEPT = 60;
const LINES = 2;
const RETRY = 3000;
const log = document.getElementById("log");
const order = (card) => Number(card.dataset.order);
const diceOn = (card) => card?.querySelectorAll(".die").length ?? 0;
let largeId = "";
let rereading = 0;
let streamed = new Set(); // Cards that have come live since the log was asked for again, and so are newer than it.

export function showCards(cards) {
  const news = cards.filter((card) => document.getElementById(card.id)?.textContent !== card.textContent);
  const rolls = news.filter((card) => card.matches(".featured"));
  // A new roll matters more than the changes that it brings to others.
  const large = rolls.filter((card) => !document.getElementById(card.id)).pop() ?? rolls.pop();
  if (large) {
    largeId = large.id;
    const old = document.getElementById(largeId);
    large.classList.toggle("arriving", !old || diceOn(large) > diceOn(old));
  }
  if (news.length) announce(news);
  for (const card of cards) {
    streamed.add(card.id);
    put(card);
  }
  arrange();
}

/** A foe has been revealed or hidden, or a setting changed, so every card may read differently, or go. */
export async function rereadCards() {
  const mine = ++rereading;
  streamed = new Set();
  const reply = await ask(`${document.body.dataset.base}cards/`);
  if (!reply) await pause(RETRY);
  if (mine !== rereading || reply?.turnedAway) return;
  if (!reply) return rereadCards();
  const cards = reply.elements.filter((each) => each.tagName === "ARTICLE" && !streamed.has(each.id));
  const ids = new Set([...streamed, ...cards.map((card) => card.id)]);
  for (const card of [...log.children]) if (!ids.has(card.id)) card.remove();
  cards.forEach(put);
  arrange();
}

export function arrange() {
  const cards = [...log.children];
  const large = document.getElementById(largeId) ?? cards.filter((card) => card.matches(".featured")).pop();
  const others = cards.filter((card) => card !== large);
  const lines = others.slice(-LINES);
  for (const card of cards) card.dataset.shown = card === large ? "large" : lines.includes(card) ? "line" : "no";
  for (const card of others) card.classList.remove("arriving");
  for (const card of others.slice(0, -KEPT)) {
    streamed.delete(card.id);
    card.remove();
  }
}

function put(card) {
  const old = document.getElementById(card.id);
  if (old?.innerHTML === card.innerHTML) return;
  old?.remove();
  log.insertBefore(card, [...log.children].find((each) => order(each) > order(card)) ?? null);
}

function announce(cards) {
  const said = (card) => `${document.getElementById(card.id) ? "Changed: " : ""}${card.getAttribute("aria-label")}`;
  document.getElementById("announcer").textContent = cards.slice(-3).map(said).join(" ");
}
