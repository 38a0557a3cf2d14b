// Keeps the Discord panel's status up to date, so that a test's result shows without a reload.
import { showLocalTimes } from "./times.js";

const EVERY = 2000;
const status = document.getElementById("discord-status");
let shown = "";

async function refresh() {
  const reply = document.hidden ? null : await fetch(status.dataset.from, { redirect: "manual" }).catch(() => null);
  // Signed out, or no longer a GM here.
  if (reply && !reply.ok && reply.status < 500) return;
  const html = reply?.ok ? await reply.text().catch(() => shown) : shown;
  if (html !== shown) {
    status.innerHTML = shown = html;
    showLocalTimes(status);
  }
  setTimeout(refresh, EVERY);
}

refresh();
