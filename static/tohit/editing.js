// A folded shelf of boxes says which of them are ticked.

document.addEventListener("change", ({ target }) => {
  const shelf = target.closest(".tick-shelves > details");
  if (!shelf) return;
  const names = [...shelf.querySelectorAll(":checked")].map((box) => box.parentElement.textContent);
  shelf.querySelector("summary small").textContent = names.join(", ");
});
