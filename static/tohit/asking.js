// Reads from the server. On weak Wi-Fi a reply may never come, so nothing waits for one for long.

const PATIENCE = 8000;

/** Null if there was no answer, and it is worth asking again. `turnedAway` if the address is no longer ours to read. */
export async function ask(address, settings = {}) {
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), PATIENCE);
  try {
    const reply = await fetch(address, { redirect: "manual", signal: waiting.signal, ...settings });
    const turnedAway = reply.type === "opaqueredirect" || reply.status === 404 || reply.headers.has("HX-Redirect");
    if (turnedAway) return { turnedAway, elements: [] };
    return reply.ok ? { elements: parsed(await reply.text()) } : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/** For a part of the page, from an address that gives a whole page to a browser without JavaScript. */
export const askForPart = (address) => ask(address, { headers: { "HX-Request": "true" } });

export function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return [...template.content.children];
}

export const pause = (delay) => new Promise((resolve) => setTimeout(resolve, delay));
