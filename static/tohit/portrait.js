// Shows the picture that has been chosen as it will be kept, and refuses one that is too large before it is sent.

const SIDE = 512;

for (const picker of document.querySelectorAll("input[data-most-bytes]")) {
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    const tooLarge = file?.size > Number(picker.dataset.mostBytes);
    picker.setCustomValidity(tooLarge ? picker.dataset.tooLarge : "");
    const problem = picker.form.querySelector(".portrait .problem");
    if (problem) problem.textContent = tooLarge ? picker.dataset.tooLarge : "";
    else if (tooLarge) picker.reportValidity();
    preview(picker, tooLarge ? undefined : file);
  });
}

// On a canvas, since the page may load images only from the server.
async function preview(picker, file) {
  const frame = picker.closest(".portrait").querySelector(".avatar");
  frame?.querySelector("canvas")?.remove();
  const picture = frame && file && (await window.createImageBitmap?.(file).catch(() => null));
  if (!picture || picker.files[0] !== file) return;
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const side = Math.min(picture.width, picture.height);
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  pen.drawImage(picture, (picture.width - side) / 2, (picture.height - side) / 2, side, side, 0, 0, SIDE, SIDE);
  picture.close();
  frame.append(canvas);
}
