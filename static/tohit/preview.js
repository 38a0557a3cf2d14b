// Asks the server what a form's sentences are now, and which of its fields have no bearing. Nothing is saved.

const PAUSE = 250;

export function previewing(form) {
  let timer;
  let latest = 0;

  function hideIdle(ids) {
    const idle = new Set(ids.map((id) => document.getElementById(`${id}-field`)));
    for (const field of form.querySelectorAll(".idle:not(.empty-form *)")) if (!idle.has(field)) field.classList.remove("idle");
    // Never from under the cursor, nor with a mistake in it.
    for (const field of idle) if (!field?.querySelector(":focus, .errorlist, .problem")) field?.classList.add("idle");
  }

  async function ask() {
    const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
    body.set("preview", "1");
    try {
      const response = await fetch(form.getAttribute("action") ?? location.href, { method: "POST", body, redirect: "error" });
      return response.ok ? await response.json() : null;
    } catch {
      return null;
    }
  }

  async function refresh(turn) {
    const answer = await ask();
    if (turn !== latest) return;
    // With no answer, the words are marked as old, and every field is within reach.
    form.classList.toggle("out-of-date", !answer);
    hideIdle(answer?.idle ?? []);
    for (const [id, text] of Object.entries(answer?.texts ?? {})) {
      for (const element of [document.getElementById(id), document.getElementById(`${id}-chosen`)]) {
        if (element && element.textContent !== text) element.textContent = text;
      }
    }
  }

  hideIdle([...form.querySelectorAll("[data-idle]")].flatMap((each) => each.dataset.idle.split(" ")));
  form.addEventListener("input", ({ target }) => {
    if (!target.name) return;
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE, ++latest);
  });
  form.addEventListener("submit", () => clearTimeout(timer));
}
