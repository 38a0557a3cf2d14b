// Makes an element like another while keeping its nodes, and with them focus, scroll, open folds and typed text.

/** Elements that match `spared` are left as they are. */
export function morph(old, fresh, spared) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const ours = ["open", "aria-disabled"];
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !ours.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map(idOf));
  const isSpared = (node) => spared && node?.matches?.(spared);
  for (const child of [...old.childNodes]) {
    if (idOf(child) && !ids.has(idOf(child)) && !isSpared(child)) child.remove();
  }
  const unmatched = [...old.childNodes].filter((child) => !isSpared(child));
  const take = (child, nameOf) => {
    const name = nameOf(child);
    const place = unmatched.findIndex((each) => each.nodeName === child.nodeName && nameOf(each) === name);
    return place < 0 ? null : unmatched.splice(place, 1)[0];
  };
  // One with no id is known by the first inside it, so a list that appears above it does not take its place.
  const known = wanted.map((child) => (firstId(child) ? take(child, firstId) : null));
  const matches = wanted.map((child, place) => known[place] ?? take(child, idOf));
  unmatched.forEach((child) => child.remove());
  // Moving a node would take its focus away, so the others are arranged around the one that has it.
  const anchor = matches.findIndex((child) => child?.contains(document.activeElement));
  let next = old.firstChild;
  wanted.forEach((child, place) => {
    const node = matches[place] ?? child;
    while (isSpared(next)) next = next.nextSibling;
    if (node === next || place === anchor) next = node.nextSibling;
    else old.insertBefore(node, next);
    if (matches[place]) morph(node, child, spared);
  });
}

// Not `id`, which on a form is whichever of its fields has that name.
const idOf = (node) => node.getAttribute?.("id") ?? "";
const firstId = (node) => idOf(node) || idOf(node.querySelector?.("[id]") ?? {});

/** Show the values that the server sent, in place of any that were typed, but for the controls that `keeps` names. */
export function adoptValues(form, keeps = () => false) {
  for (const input of form.querySelectorAll("input")) {
    if (keeps(input)) continue;
    if (input.checked !== input.defaultChecked) input.checked = input.defaultChecked;
    const typed = input.type === "text" || input.type === "number";
    if (typed && input.value !== input.defaultValue) input.value = input.defaultValue;
  }
  for (const option of form.querySelectorAll("option")) {
    if (!keeps(option.closest("select"))) option.selected = option.defaultSelected;
  }
}
