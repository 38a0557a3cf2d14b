// Choices that outlast the page. The server reads these cookies when it draws a form.
const { base } = document.body.dataset;
const EVENING = 12 * 60 * 60;
const YEAR = 365 * 24 * 60 * 60;
const SECURE = location.protocol === "https:" ? "; secure" : "";

function remember(name, value, seconds) {
  document.cookie = `${name}=${value}; path=${base}; max-age=${seconds}; samesite=lax${SECURE}`;
}

/** One attacker's bonus, or secrecy, is not the next one's, even if Roll is tapped before the form is drawn again. */
function forgetAttacker(form) {
  for (const input of form.querySelectorAll("input[type=text]")) input.value = "";
  form.elements.secrecy.value = "public";
  form.elements.drawn_for.value = form.elements.actor.value;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[name=real]:not([data-own])")) {
    remember("real", target.checked ? "on" : "", YEAR);
    for (const other of document.querySelectorAll("[name=real][type=checkbox]:not([data-own])")) {
      if (other.checked === target.checked) continue;
      other.checked = target.checked;
      other.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
  if (target.matches("#dice-box [name=secrecy]")) remember("dice_secrecy", target.value, EVENING);
  if (target.matches("#attack [name=actor]")) forgetAttacker(target.form);
}, true);
