// The table's page. All HTML comes from the server, by a reply or by the stream; this only puts it in place.

import { parsed } from "./asking.js";
import { afterPost, tableChanged } from "./attack.js";
import { banner } from "./banner.js";
import { dialogMayBeStale, showDialog } from "./dialog.js";
import { rereadCards, showCards, showEarlierLink, showNewest } from "./log.js";
import { morph } from "./morph.js";
import { currentTap, queuePosts } from "./sending.js";
import { catchUp, follow } from "./stream.js";
import { guardAgainstDoubleTaps, settle } from "./tapping.js";

const HERE_EVERY = 60000;
const TAKES_TEXT = "textarea, input:not([type=checkbox]):not([type=radio])";
const { base } = document.body.dataset;
const dialog = document.getElementById("dialog");
const header = document.getElementById("header");

/** Each element takes the place of the one with its id. Cards go in the log. */
function patch(elements, { live, tap }) {
  const before = { ...header.dataset };
  showCards(elements.filter((each) => each.tagName === "ARTICLE"), { live });
  for (const fresh of elements.filter((each) => each.tagName !== "ARTICLE")) {
    const old = document.getElementById(fresh.getAttribute("id"));
    if (old?.id === "dialog-body") showDialog(fresh, tap);
    else if (old?.id === "attack") afterPost(fresh, tap);
    else if (old?.id === "earlier") showEarlierLink(fresh);
    else if (old) morph(old, fresh);
    if (old && !live) htmx.process(old);
  }
  const now = header.dataset;
  if (live) tableChanged();
  if (now.turn !== before.turn) showWhoActs();
  if (now.log !== before.log) rereadCards();
  if (now.onlyMe !== before.onlyMe) showWhoSeesSecrets();
  if ("mine" in now && now.turn !== before.turn) sayItIsMyTurn();
  showRealDice();
  settle();
}

function sayItIsMyTurn() {
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.([120, 60, 120]);
  document.dispatchEvent(new Event("tohit:my-turn"));
}

/** Real dice are one setting for all of a player's rolls, and a streamed question does not know it. */
function showRealDice() {
  const [asked, usual] = ["#prompts [name=real]", "#dice-box [name=real]"].map((each) => document.querySelector(each));
  if (asked && usual) asked.checked = usual.checked;
}

/** "Only me" is no longer true once a second GM has joined. */
function showWhoSeesSecrets() {
  for (const input of document.querySelectorAll(":is(#attack, #dice-box) [name=secrecy][value=gm]")) {
    input.parentElement.querySelector(".name").textContent = header.dataset.onlyMe;
  }
}

function showWhoActs() {
  const side = document.querySelector(".side");
  if (side?.scrollHeight > side?.clientHeight) side.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function sayHere() {
  const body = new URLSearchParams({ csrfmiddlewaretoken: document.querySelector("#act [name=csrfmiddlewaretoken]").value });
  if (document.hidden) body.set("leaving", "");
  if (navigator.onLine) navigator.sendBeacon(`${base}here/`, body);
}

htmx.defineExtension("patch", {
  handleSwap(style, target, fragment) {
    patch([...fragment.children], { tap: target === document.body ? currentTap() : undefined });
    return true;
  },
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.step) return;
  const input = target.parentElement.querySelector("input");
  input.stepUp(Number(target.dataset.step));
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
});

document.addEventListener("keydown", (event) => {
  const button = document.getElementById({ KeyR: "roll", KeyN: "next-turn" }[event.code]);
  // On a Mac these keys type characters: Alt+N begins an ñ.
  const typing = event.target.matches(TAKES_TEXT);
  if (button && event.altKey && !event.ctrlKey && !event.repeat && !dialog.open && !typing) {
    event.preventDefault();
    button.click();
  }
});

document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig, successful, xhr } }) => {
  if (requestConfig.verb !== "get" || successful) return;
  const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
  banner("tap", plain || "That could not be opened. Try again.", 8);
});

document.addEventListener("tohit:sent", ({ detail: tap }) => {
  if (!tap.done) return;
  for (const input of document.querySelectorAll("#prompts .switch > input")) input.checked = false;
  // Someone who has just rolled wants to see it. Someone who has corrected an old card is still looking at that.
  if (/\/(attack|dice|check)\//.test(tap.path)) showNewest();
  settle();
  catchUp();
});

follow((html) => {
  patch(parsed(html), { live: true });
  dialogMayBeStale();
});

showWhoActs();
showRealDice();
guardAgainstDoubleTaps();
queuePosts();
sayHere();
setInterval(() => document.hidden || sayHere(), HERE_EVERY);
document.addEventListener("visibilitychange", sayHere);
