// The server does not know the reader's time zone.
const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function showLocalTimes(within) {
  for (const time of within.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

showLocalTimes(document);
