// A double tap is one tap, even when the reply comes between its halves and changes what is under the finger.

import { countsEveryTap, isWaiting } from "./sending.js";

export const DOUBLE_TAP = 600;
const BOUNCE = 100; // Nobody means two taps that are this close.
const busy = new Set();
let last;

export function guardAgainstDoubleTaps() {
  document.addEventListener("submit", (event) => {
    const button = event.submitter;
    const counted = countsEveryTap(button?.formAction ?? "", event.target);
    const same = last && event.target === last.form && button === last.button;
    // The reply to the first half may have emptied its amount.
    if (same && event.timeStamp - last.stamp < (counted && last.counted ? BOUNCE : DOUBLE_TAP)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    last = { form: event.target, button, counted, stamp: event.timeStamp, at: performance.now(), spot: button && spotOf(button) };
    if (button && !counted) hold(button);
  }, true);

  // With another choice made, the next tap is another tap.
  document.addEventListener("input", ({ target }) => {
    if (target.form === last?.form) last = undefined;
    for (const button of busy) if (button.form === target.form) release(button);
  });
}

/** After the page has changed: if the button that was just tapped has gone, nothing else takes the second tap. */
export function settle() {
  const left = last?.spot ? last.at + DOUBLE_TAP - performance.now() : 0;
  if (left > 0 && !isAt(last.button, last.spot)) ignoreTaps(left);
}

export function ignoreTaps(time) {
  const { classList } = document.body;
  if (classList.contains("settling")) return;
  classList.add("settling");
  setTimeout(() => classList.remove("settling"), time);
}

function spotOf(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  const spot = [left + width / 2, top + height / 2];
  return isAt(button, spot) ? spot : null;
}

const isAt = (button, spot) => button.contains(document.elementFromPoint(...spot));

/** The button looks busy for as long as a second tap on it would be ignored. */
function hold(button) {
  busy.add(button);
  button.setAttribute("aria-disabled", "true");
  const check = () => (isWaiting(button) ? setTimeout(check, 50) : release(button));
  setTimeout(check, DOUBLE_TAP);
}

function release(button) {
  busy.delete(button);
  button.removeAttribute("aria-disabled");
}
