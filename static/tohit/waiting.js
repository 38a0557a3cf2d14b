// A phone that has said "That's me" asks until the GM has answered. Reloading would strand it if the Wi-Fi dropped.

import { ask } from "./asking.js";

const EVERY = 1500;

async function look() {
  const reply = await ask(location.href, { method: "HEAD" });
  if (reply?.turnedAway) location.reload();
  else setTimeout(look, EVERY);
}

setTimeout(look, EVERY);
