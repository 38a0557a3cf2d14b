// Keeps the shared screen's QR code right. The stream tells of a new link, but only a request has an address.

import { ask } from "./asking.js";
import { morph } from "./morph.js";

const EVERY = 10000;
const join = document.getElementById("join");
let asked = 0;

export async function rereadJoinLink() {
  const mine = ++asked;
  const reply = await ask(`${document.body.dataset.base}qr/`);
  if (reply?.elements.length && mine === asked) morph(join, reply.elements[0]);
}

if (join) setInterval(() => document.hidden || !join.offsetParent || rereadJoinLink(), EVERY);
