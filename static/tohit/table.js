// The table's page. All HTML comes from the server, by a reply or by the stream; this only puts it in place.

import { afterPost, tableChanged } from "./attack.js";
import { showCards, showNewest } from "./log.js";
import { morph } from "./morph.js";
import { guardPosts } from "./sending.js";
import { catchUp, follow } from "./stream.js";

const HERE_EVERY = 60000;
const { base } = document.body.dataset;
const dialog = document.getElementById("dialog");
const header = document.getElementById("header");
let updates = 0;

/** Each element takes the place of the one with its id. Cards go in the log. */
function patch(elements, live = false) {
  const before = { ...header.dataset };
  showCards(elements.filter((each) => each.tagName === "ARTICLE"), { live });
  for (const fresh of elements.filter((each) => each.tagName !== "ARTICLE")) {
    const old = document.getElementById(fresh.getAttribute("id"));
    if (old?.id === "dialog-body") showDialog(old, fresh);
    else if (old?.id === "attack") afterPost(fresh);
    else if (old?.id === "earlier") old.replaceChildren(...fresh.childNodes);
    else if (old) morph(old, fresh);
    if (old && !live) htmx.process(old);
  }
  const now = header.dataset;
  if (now.form !== before.form) tableChanged(now.form);
  if (now.turn !== before.turn) showWhoActs();
  if (now.log !== before.log) rereadCards();
  if ("mine" in now && now.turn !== before.turn && navigator.userActivation?.hasBeenActive !== false) {
    navigator.vibrate?.([120, 60, 120]);
  }
}

function showWhoActs() {
  const side = document.querySelector(".side");
  if (side?.scrollHeight > side?.clientHeight) side.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return [...template.content.children];
}

/** A foe has been revealed, or a setting changed, so older cards read differently now. */
async function rereadCards() {
  const asked = updates;
  const reply = await fetch(`${base}cards/`).catch(() => null);
  if (reply?.redirected || reply?.status === 404) return;
  const html = reply?.ok ? await reply.text().catch(() => null) : null;
  if (html !== null && asked === updates) patch(parsed(html));
  else setTimeout(rereadCards, html === null ? 3000 : 0);
}

function showDialog(body, fresh) {
  if (dialog.open && fresh.dataset.shows && fresh.dataset.shows === body.dataset.shows) return morph(body, fresh);
  body.dataset.shows = fresh.dataset.shows;
  body.replaceChildren(...fresh.children);
  if (!body.firstChild) return dialog.close();
  closeFolds();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  (body.querySelector("[aria-invalid], [autofocus]") ?? body.querySelector("[data-close]")).focus();
}

function closeFolds(except) {
  for (const fold of document.querySelectorAll(".fold[open]")) {
    const floats = getComputedStyle(fold.lastElementChild).position === "absolute";
    if (floats && !fold.contains(except ?? null)) fold.open = false;
  }
}

function sayHere() {
  const body = new URLSearchParams({ csrfmiddlewaretoken: document.querySelector("#act [name=csrfmiddlewaretoken]").value });
  if (document.hidden) body.set("leaving", "");
  if (navigator.onLine) navigator.sendBeacon(`${base}here/`, body);
}

htmx.defineExtension("patch", {
  handleSwap(style, target, fragment) {
    patch([...fragment.children]);
    return true;
  },
});

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[data-dialog]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    htmx.ajax("GET", link.getAttribute("href"), { source: dialog }).catch(() => {});
  }
  if (target === dialog || target.closest("[data-close]")) dialog.close();
  if (target.dataset.step) {
    const input = target.parentElement.querySelector("input");
    input.stepUp(Number(target.dataset.step));
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
  if (target.isConnected) closeFolds(target);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    document.activeElement.closest(".fold[open]")?.querySelector("summary").focus();
    closeFolds();
  }
  const button = document.getElementById({ KeyR: "roll", KeyN: "next-turn" }[event.code]);
  if (button && event.altKey && !event.ctrlKey && !event.repeat && !dialog.open) {
    event.preventDefault();
    button.click();
  }
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.verb !== "post" || !detail.successful) return;
  closeFolds();
  // Someone who has just rolled wants to see it. Someone who has corrected an old card is still looking at that.
  if (/\/(attack|dice|check)\//.test(detail.requestConfig.path)) showNewest();
  catchUp();
});

follow((html) => {
  updates += 1;
  patch(parsed(html), true);
});

if (dialog) {
  guardPosts();
  sayHere();
  setInterval(() => document.hidden || sayHere(), HERE_EVERY);
  document.addEventListener("visibilitychange", sayHere);
}
