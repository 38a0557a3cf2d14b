// Has the server draw the attack form again when a choice or the table changes, without losing anything half done.

import { askForPart } from "./asking.js";
import { adoptValues, morph } from "./morph.js";
import { isSending } from "./sending.js";

const RETRY = 2000;
const form = document.getElementById("attack");
let edits = 0; // A reply that was asked for before the latest edit must not overwrite it.
const editedAt = new Map(); // For each choice.
let undrawn = false; // A choice has changed since the form was drawn.
let updates = 0; // Of the table, since then.
let timer;

function redraw(delay) {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    if (isSending() || !(undrawn || (updates && isOutOfDate()))) return;
    const [asked, seen] = [++edits, updates];
    const values = new URLSearchParams(new FormData(form));
    values.delete("csrfmiddlewaretoken");
    // Then the server sends only the odds, if only they have changed.
    if (!undrawn) values.set("untouched", "");
    const reply = await askForPart(`${form.getAttribute("action")}?${values}`);
    if (asked !== edits) return;
    if (!reply) return redraw(RETRY);
    updates -= seen;
    const fresh = reply.elements.find((each) => each.getAttribute("id") === "attack");
    if (!fresh) return reply.elements.forEach((each) => morph(document.getElementById(each.id), each));
    // A refusal stays up until the player changes something.
    const problem = form.querySelector("#attack-problem");
    if (problem) fresh.querySelector("#attack-go")?.before(problem.cloneNode(true));
    show(fresh, () => false);
    undrawn = false;
  }, delay);
}

/** The form that came back from a post. What that roll used up is cleared, and what was chosen after its tap stays. */
export function afterPost(fresh, tap) {
  const later = [...editedAt.keys()].filter((choice) => editedAt.get(choice) > tap.at);
  const anotherAttack = later.includes("actor") || later.includes("weapon");
  show(fresh, (control) => anotherAttack || later.includes(choiceOf(control)));
  undrawn = later.length > 0;
}

const choiceOf = ({ type, name, value }) => (type === "checkbox" ? `${name}=${value}` : name);

export function tableChanged() {
  showBands();
  updates += 1;
  if (isOutOfDate()) redraw(50);
}

/** The form's stamp is the header's, and then that of the row of each attacker and target. See display/stamps.py. */
function isOutOfDate() {
  const [table, ...rows] = form.elements.stamp.value.split(" ");
  const differs = ([key, stamp]) => rowOf(key)?.dataset.stamp !== stamp;
  return table !== document.getElementById("header").dataset.form || rows.some((each) => differs(each.split(":")));
}

/** How hurt each target is comes with its row. */
function showBands() {
  for (const input of form.querySelectorAll(".chip > [name=target]")) {
    const [hint, band] = [input.parentElement.querySelector("small"), rowOf(input.value)?.dataset.band];
    if (hint && band && hint.textContent !== band) hint.textContent = band;
  }
}

const rowOf = (key) => document.getElementById(`row-${key}`);

function show(fresh, keeps) {
  const focused = document.activeElement.id;
  const shown = form.elements.shown.value;
  morph(form, fresh);
  adoptValues(form, keeps);
  showBands();
  if (form.elements.shown.value !== shown) showChosen();
  // A chip picked from a fold has moved into view.
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Where chips scroll, the server may have chosen a chip that is out of view. */
function showChosen() {
  for (const shelf of form.querySelectorAll(".choosing > fieldset > .shelf")) {
    const { top, bottom } = shelf.getBoundingClientRect();
    const chosen = [...shelf.querySelectorAll(":scope > .chip > :checked")].map((input) => input.getBoundingClientRect());
    if (chosen.length && !chosen.some((box) => box.bottom > top + 32 && box.top < bottom - 32)) shelf.scrollTop += chosen[0].top - top;
  }
}

/** The likeliest friends come ticked. One more than the limit takes the place of whichever was least recently tapped. */
function keepToLimit(ticked) {
  const tappedAt = (input) => editedAt.get(choiceOf(input)) ?? 0;
  const others = [...form.querySelectorAll("[name=target]:checked")].filter((input) => input !== ticked).reverse();
  others.sort((one, another) => tappedAt(one) - tappedAt(another));
  if (others.length < Number(form.dataset.most)) return;
  others[0].checked = false;
  editedAt.set(choiceOf(others[0]), performance.now());
}

function edited({ target, type }) {
  edits += 1;
  editedAt.set(choiceOf(target), performance.now());
  undrawn = true;
  form.querySelector("#attack-problem")?.remove();
  if (type === "change" && (target.name === "weapon" || target.name === "actor")) {
    for (const input of form.querySelectorAll("[data-with-weapon] input")) input.checked = false;
  }
  if (type === "change" && target.name === "weapon") delete form.dataset.most;
  if (type === "change" && target.name === "target" && target.type === "checkbox" && target.checked && form.dataset.most) keepToLimit(target);
  // An attacker chosen by hand stands, even if the turn has just moved on.
  if (target.name === "actor") form.elements.turn.disabled = true;
  if (type === "change" && target.type === "radio") target.closest("[id$='-others']")?.removeAttribute("open");
  redraw(type === "change" ? 0 : 500);
}

if (form) showChosen();
form?.addEventListener("input", edited);
form?.addEventListener("change", edited);
document.addEventListener("tohit:tapped", ({ detail: tap }) => {
  // The dice dialog posts the attack too.
  if (!tap.path.endsWith("/attack/")) return;
  edits += 1;
  form.querySelector("#attack-problem")?.remove();
});
document.addEventListener("tohit:sent", ({ detail: tap }) => {
  if (!form) return;
  if (tap.done && !undrawn) for (const fold of form.querySelectorAll("[id$='-others']")) fold.open = false;
  redraw(50);
});
