// The one dialog. If what it holds names itself in `data-shows`, as a sheet does, it follows the table while open.

import { askForPart, pause } from "./asking.js";
import { closeFolds } from "./folds.js";
import { morph } from "./morph.js";
import { isSending } from "./sending.js";
import { clearAmounts } from "./sheet.js";
import { DOUBLE_TAP } from "./tapping.js";

const RETRY = 2000;
const dialog = document.getElementById("dialog");
const body = document.getElementById("dialog-body");
let link = { at: -Infinity }; // The latest that was tapped to open it.
let address; // Where what it holds can be read again.
let changedAt = -Infinity; // When it last closed, or came to hold something else.
let drawings = 0;
let stale = false;
let reading = false;

/** What a link opened, or else the reply to this tap. */
export function showDialog(fresh, tap) {
  drawings += 1;
  if (showsTheSame(fresh)) {
    if (tap && !fresh.querySelector("[role=alert]")) clearAmounts(tap);
    morph(body, fresh);
  } else if (!tap || tap.at >= changedAt || needsAttention(fresh)) {
    // A late reply neither closes what has been opened since, nor brings back a sheet that has been closed.
    address = tap ? undefined : link.address;
    replace(fresh);
  }
  reread();
}

export function dialogMayBeStale() {
  stale = true;
  reread();
}

const showsTheSame = (fresh) => dialog.open && fresh.dataset.shows && fresh.dataset.shows === body.dataset.shows;
const needsAttention = (fresh) => fresh.firstElementChild && (!fresh.dataset.shows || fresh.querySelector("[role=alert]"));

function replace(fresh) {
  if (dialog.open || fresh.firstElementChild) changedAt = performance.now();
  body.dataset.shows = fresh.dataset.shows;
  body.textContent = "";
  body.append(...fresh.children);
  if (!body.firstChild) return dialog.close();
  closeFolds();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  (body.querySelector("[aria-invalid], [autofocus]") ?? body.querySelector("[data-close]")).focus();
}

async function reread() {
  if (reading) return;
  reading = true;
  while (stale && address && dialog.open && body.dataset.shows && !isSending()) {
    stale = false;
    const asked = drawings;
    const reply = await askForPart(address);
    const fresh = reply?.elements.find((each) => each.id === body.id);
    if (!reply || asked !== drawings) stale = true;
    else if (fresh && dialog.open) redraw(fresh);
    if (!reply) await pause(RETRY);
  }
  reading = false;
}

function redraw(fresh) {
  // A refusal stays up until the next tap is answered.
  if (showsTheSame(fresh)) morph(body, fresh, "[role=alert]");
  else replace(fresh);
  htmx.process(body);
}

if (dialog) {
  dialog.addEventListener("close", () => (changedAt = performance.now()));
  document.addEventListener("tohit:sent", reread);
  document.addEventListener("click", (event) => {
    const { target } = event;
    const opener = target.closest("a[data-dialog]");
    if (opener && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      link = { address: opener.getAttribute("href"), at: performance.now() };
      stale = false;
      htmx.ajax("GET", link.address, { source: dialog }).catch(() => {});
    }
    // The second half of a double tap on a link lands beside the dialog that it opened.
    const beside = target === dialog && performance.now() - link.at > DOUBLE_TAP;
    if (beside || target.closest("[data-close]")) dialog.close();
  });
}
