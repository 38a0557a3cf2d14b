// Sends what was tapped, in the order tapped. A tap that gets no answer is sent again, and never acts twice.

import { pause } from "./asking.js";
import { banner } from "./banner.js";

const RETRIES = [1000, 2000, 3000, 4000];
const LONGEST_OFFLINE = 60000; // After this long, a roll would land in a fight that has moved on.
const LOST_FOR = 120000;

const queue = [];
let lost = []; // Given up on, though they may have been done. Tapping one again sends it as it was, token and all.

export const isSending = () => queue.length > 0;
export const isWaiting = (button) => queue.some((tap) => tap.button === button);

/** The tap that is being sent, and so the one that a reply answers. */
export const currentTap = () => queue[0];

/** Whether to tap it twice is to mean it twice, as with a track's − and + when no amount is typed. */
export const countsEveryTap = (path, form) => /\/step\//.test(path) && !form.elements.amount?.value;

/** The document hears of each tap in `tohit:tapped`, and in `tohit:sent` once it is answered or given up on. */
export function queuePosts() {
  // On the window, so that every other listener has had its say about the values.
  addEventListener("htmx:configRequest", (event) => {
    const { verb, elt, path, formData, triggeringEvent } = event.detail;
    if (verb !== "post" || elt === document.body) return;
    event.preventDefault();
    // htmx heeds `formaction` only on buttons that it has seen, and the stream brings ours.
    const button = triggeringEvent?.submitter;
    add(elt, button, button?.getAttribute("formaction") ?? path, formData);
  });
}

const withoutTurn = (path) => path.replace(/\?turn=[^&]*$/, "");

function add(form, button, path, values) {
  // The stream may rename a button's turn before the answer comes, and the next tap is still the same tap.
  const meaning = JSON.stringify([withoutTurn(path), choicesIn(form, values)]);
  if (!countsEveryTap(path, form) && queue.some((tap) => tap.meaning === meaning)) return;
  values.set("token", newToken());
  const at = performance.now();
  const again = lost.find((tap) => tap.meaning === meaning && at - tap.lostAt < LOST_FOR);
  // Whoever has gone on to another roll knows what became of the last.
  lost = lost.filter((tap) => withoutTurn(tap.path) !== withoutTurn(path));
  const tap = { button, path, meaning, at, values: again?.values ?? values };
  queue.push(tap);
  tell("tapped", tap);
  if (queue.length === 1) sendAll();
}

/** The attack form's hidden fields change whenever it is drawn again, though the roll would be the same. */
function choicesIn(form, values) {
  const drawn = form.matches("#attack") ? [...form.querySelectorAll("[type=hidden]")].map((input) => input.name) : [];
  return [...values].filter(([name]) => !["csrfmiddlewaretoken", "token", ...drawn].includes(name));
}

// Over plain HTTP there is no crypto.randomUUID.
function newToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function sendAll() {
  while (queue.length) {
    const tap = queue[0];
    const reply = await deliver(tap);
    if (reply) {
      queue.shift();
      report(reply);
    } else {
      giveUp(tap);
    }
    tell("sent", { ...tap, done: Boolean(reply) && reply.status < 400 });
  }
}

/** The reply, or null if none came. */
async function deliver(tap) {
  let delays = [...RETRIES];
  for (;;) {
    const reply = await post(tap);
    if (![0, 502, 503, 504].includes(reply.status)) return reply;
    if (!navigator.onLine && performance.now() - tap.at < LONGEST_OFFLINE) delays = [...RETRIES];
    if (!delays.length) return null;
    banner("tap", "No answer yet. Trying again…");
    await pause(delays.shift());
  }
}

/** From the body, which has no fields, so that nothing is added to the values that were tapped. */
function post({ path, values }) {
  return new Promise((resolve) => {
    const follow = ({ detail: { xhr } }) => xhr.addEventListener("loadend", () => resolve(xhr));
    document.body.addEventListener("htmx:beforeSend", follow, { once: true });
    htmx.ajax("POST", path, { source: document.body, values }).catch(() => {});
  });
}

/** Later taps go too, since they may make sense only after this one. */
function giveUp(tap) {
  const later = queue.splice(0).length - 1;
  lost.push({ ...tap, lostAt: performance.now() });
  const dropped = later ? " What you tapped after it was not sent." : "";
  banner("tap", `No answer from the table. If no card appears, it was not made. Tapping again is safe.${dropped}`, 15);
}

function report(reply) {
  if (reply.status >= 400) {
    const plain = reply.getResponseHeader("Content-Type")?.startsWith("text/plain");
    banner("tap", plain ? reply.responseText : "That did not work, and nothing was changed.", 8);
  } else {
    banner("tap", reply.getResponseHeader("HX-Trigger")?.includes("repeated") ? "That had already been done." : "", 8);
  }
}

function tell(news, tap) {
  document.dispatchEvent(new CustomEvent(`tohit:${news}`, { detail: tap }));
}
