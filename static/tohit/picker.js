// Searches a catalogue as one types, and lists whatever is ticked in it among the chosen.

const HINT = "Search by name, or try “heals”";

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\p{M}'’]/gu, "");
const nameOf = (row) => row.querySelector("label").textContent;

export function searchable(picker) {
  const [catalogue, chosen, status] = [".catalogue", ".chosen", ".found"].map((each) => picker.querySelector(each));
  const search = Object.assign(document.createElement("input"), { type: "search", autocomplete: "off", placeholder: HINT });
  const copies = new Map();
  let found = [];

  function filter() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    const matches = (text) => words.every((word) => plain(text).includes(word));
    found = [];
    for (const shelf of catalogue.querySelectorAll("details")) {
      const rows = [...shelf.querySelectorAll(".pick")];
      const title = shelf.firstElementChild.textContent;
      for (const row of rows) row.hidden = !matches(`${nameOf(row)} ${row.lastChild.textContent} ${title}`);
      const shown = rows.filter((row) => !row.hidden);
      shelf.hidden = !shown.length;
      shelf.open = words.length > 0;
      found.push(...shown);
    }
    const named = found.filter((row) => matches(nameOf(row)));
    const exact = named.find((row) => plain(nameOf(row)) === words.join(" "));
    const held = [...chosen.querySelectorAll(".pick:has([name]:checked)")].map(nameOf).filter(matches);
    const sure = exact ?? (held.length ? null : [named, found].find((each) => each.length === 1)?.[0]);
    catalogue.open = words.length > 0 && found.length > 0;
    const said = [
      found.length ? `${found.length} found.` : held.length ? "" : "Nothing in the catalogue matches.",
      sure ? `Enter adds ${nameOf(sure)}.` : "",
      held.length ? `Already chosen: ${held.join(", ")}.` : "",
    ];
    status.textContent = words.length ? said.join(" ").trim() : "";
    return words.length ? sure : null;
  }

  function clear() {
    search.value = "";
    filter();
  }

  // The box that is posted stays where it is, and so does the focus. The chosen get a copy that works it.
  function copy(box) {
    const row = box.closest(".pick").cloneNode(true);
    const twin = row.querySelector("input");
    row.hidden = false;
    row.lastChild.id += "-chosen";
    twin.removeAttribute("name");
    twin.addEventListener("change", () => twin.checked !== box.checked && box.click());
    chosen.prepend(row);
    copies.set(box, twin);
  }

  function mirror(box) {
    if (!copies.has(box)) copy(box);
    copies.get(box).checked = box.checked;
  }

  search.setAttribute("aria-label", "Search the catalogue");
  status.before(search);
  search.addEventListener("input", filter);
  catalogue.addEventListener("change", ({ target }) => mirror(target));
  // Some browsers restore ticks on the way back to a page.
  catalogue.querySelectorAll(":checked").forEach(mirror);
  picker.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape") {
      clear();
      search.focus();
    } else if (key === "Enter" && target === search) {
      const box = filter()?.querySelector("input");
      if (box) {
        if (!box.checked) box.click();
        clear();
        status.textContent = `Added ${box.value}.`;
      }
    } else if (key === "Enter" && target.type === "checkbox") {
      target.click();
    } else if ((key === "ArrowDown" || key === "ArrowUp") && search.value) {
      const stops = [search, ...found.map((row) => row.querySelector("input"))];
      stops[stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
    } else return;
    event.preventDefault();
  });
}
