// On a character's sheet: jumping to a part, choosing an ability for the attack form, and emptying a used amount.

import { DOUBLE_TAP, ignoreTaps } from "./tapping.js";

/** What was typed for this tap is emptied, unless it has been changed since. */
export function clearAmounts({ button, values }) {
  for (const control of button?.form?.querySelectorAll("[data-once]") ?? []) {
    if (!control.value || control.value !== values.get(control.name)) continue;
    control.value = "";
    // On a slow phone, the second half of a double tap can come this late, and would step a pool by 1.
    ignoreTaps(DOUBLE_TAP);
  }
}

/** As if by hand, so the form keeps its other choices. One that it does not show yet is added until it is drawn again. */
function choose(form, name, value) {
  const controls = [...form.elements].filter((each) => each.name === name);
  let control = controls.find((each) => each.type === "radio" && each.value === value);
  control ??= controls.find((each) => [...(each.options ?? [])].some((option) => option.value === value));
  control ??= form.appendChild(Object.assign(document.createElement("input"), { type: "radio", id: `chosen-${name}`, hidden: true, name, value }));
  if (control.options ? control.value === value : control.checked) return;
  Object.assign(control, control.options ? { value } : { checked: true });
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("dialog :is(a[data-jump], a[data-choose])");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.matches("[data-jump]")) {
    const part = document.querySelector(link.hash);
    part.scrollIntoView();
    part.querySelector("a, button:not([hidden]), summary")?.focus({ preventScroll: true });
    return;
  }
  for (const [name, value] of new URLSearchParams(link.search)) choose(document.getElementById("attack"), name, value);
  link.closest("dialog").close();
  // Roll may now be under the finger.
  ignoreTaps(DOUBLE_TAP);
  document.getElementById("roll")?.focus();
});
