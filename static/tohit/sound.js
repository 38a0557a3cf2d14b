// Dice rattle, and a few notes tell of the party's fortune. Each screen chooses for itself, and starts silent.

const TUNES = { great: [523, 659, 784, 1047], good: [523, 784], bad: [196, 147], turn: [880, 1175] };
const RATTLE = [0, 0.07, 0.16, 0.23, 0.34];
const button = document.getElementById("sound");
const setting = `tohit-sound ${document.body.dataset.base}`;
const Audio = window.AudioContext ?? window.webkitAudioContext;
let audio;

const isOn = () => button.getAttribute("aria-pressed") === "true";

/** A browser lets a page make sound only once it has been touched. */
function wake() {
  if (!isOn()) return;
  audio = audio ?? new Audio();
  audio.resume();
}

function note(pitch, delay, length, shape, volume) {
  const [tone, gain, at] = [audio.createOscillator(), audio.createGain(), audio.currentTime + delay];
  tone.type = shape;
  tone.frequency.value = pitch;
  gain.gain.setValueAtTime(volume, at);
  gain.gain.exponentialRampToValueAtTime(0.001, at + length);
  tone.connect(gain).connect(audio.destination);
  tone.start(at);
  tone.stop(at + length);
}

function play(rattles, tune) {
  if (!isOn() || audio?.state !== "running") return;
  for (const delay of rattles ? RATTLE : []) note(900 + Math.random() * 1400, delay, 0.03, "square", 0.06);
  (TUNES[tune] ?? []).forEach((pitch, place) => note(pitch, (rattles ? 0.45 : 0) + place * 0.1, 0.4, "triangle", 0.18));
}

/** Cards that come together make one sound, the latest's. */
function hear(changes) {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  const card = added.filter((each) => each.matches?.(".arriving") && each.querySelector(".die")).pop();
  if (card) play(true, ["great", "bad", "good"].find((name) => card.matches(`.${name}`) || card.querySelector(`.${name}`)));
}

function remembered(value) {
  try {
    if (value !== undefined) localStorage.setItem(setting, value);
    return localStorage.getItem(setting);
  } catch {
    return null; // Storage is switched off.
  }
}

if (Audio) {
  button.hidden = false;
  button.setAttribute("aria-pressed", remembered() === "true");
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", !isOn());
    remembered(isOn());
    wake();
    audio?.resume().then(() => play(true));
  });
  for (const type of ["click", "keydown"]) document.addEventListener(type, wake);
  new MutationObserver(hear).observe(document.getElementById("log"), { childList: true });
  document.addEventListener("tohit:my-turn", () => play(false, "turn"));
}
