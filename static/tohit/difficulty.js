// Asks again how hard a prepared fight is, whenever its foes are edited.
(() => {
  const panel = document.getElementById("difficulty");
  const form = panel.closest("form");
  const PAUSE = 250;
  let timer;
  let latest = 0;

  async function refresh(turn) {
    const query = new URLSearchParams({ campaign: panel.dataset.campaign });
    for (const [name, value] of new FormData(form)) {
      if (/^foes-\d+-(character|count|DELETE)$/.test(name)) query.append(name, value);
    }
    let html = null;
    try {
      const response = await fetch(`${panel.dataset.url}?${query}`, { redirect: "error" });
      if (response.ok) html = await response.text();
    } catch {
      // Said below.
    }
    if (turn !== latest) return;
    const wasOpen = panel.querySelector("details[open]");
    if (html === null) panel.textContent = "It could not be worked out just now. Save to see it.";
    else panel.innerHTML = html;
    if (wasOpen) panel.querySelector("details")?.setAttribute("open", "");
    panel.removeAttribute("aria-busy");
  }

  function edited() {
    panel.setAttribute("aria-busy", "true");
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE, ++latest);
  }

  // The admin's popups announce a new or edited foe through jQuery alone.
  django.jQuery(form).on("input change", "[name^=foes-]", edited);
  document.addEventListener("formset:removed", edited);
})();
