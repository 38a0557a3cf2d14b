// The pages for a sheet or a weapon. All of it works without this, which adds searching and keeps the words current.

import { searchable } from "./picker.js";
import { previewing } from "./preview.js";

// A folded shelf of boxes says which of them are ticked.
document.addEventListener("change", ({ target }) => {
  const shelf = target.closest(".tick-shelves > details");
  if (!shelf) return;
  const names = [...shelf.querySelectorAll(":checked")].map((box) => box.parentElement.textContent);
  shelf.querySelector("summary small").textContent = names.join(", ");
});

document.querySelectorAll(".picker:has(.finder)").forEach(searchable);
for (const mark of document.querySelectorAll("[data-previews]")) previewing(mark.form);
