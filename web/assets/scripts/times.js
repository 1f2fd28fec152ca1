// The server writes instants in UTC. Here they take the reader's own zone, and count down to a cut-off.

import { all } from "./dom.js";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** Anything later than this is history being entered, and no longer a race. */
const URGENT_FOR = 30 * DAY;

const inZone = new Intl.DateTimeFormat("en-US", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
  timeZoneName: "short",
});

/** @param {Date} instant */
function written(instant) {
  const part = Object.fromEntries(inZone.formatToParts(instant).map(({ type, value }) => [type, value]));
  return `${part.day} ${part.month} ${part.year}, ${part.hour}:${part.minute} ${part.timeZoneName}`;
}

/** @param {number} milliseconds */
function length(milliseconds) {
  if (milliseconds >= 2 * DAY) return `${Math.floor(milliseconds / DAY)} days`;
  const minutes = `${Math.floor((milliseconds % HOUR) / MINUTE)} min`;
  return milliseconds >= HOUR ? `${Math.floor(milliseconds / HOUR)} h ${minutes}` : minutes;
}

/** @param {number} left */
function countdown(left) {
  if (left >= 0) return `In ${length(left)}`;
  return left < -URGENT_FOR ? "Past due" : `${length(-left)} late`;
}

function show() {
  for (const time of all("time[datetime]")) {
    const instant = new Date(time.getAttribute("datetime") ?? "");
    const left = instant.getTime() - Date.now();
    if (Number.isNaN(left)) continue;
    if ("countdown" in time.dataset) {
      time.textContent = countdown(left);
      time.classList.toggle("is-stop", left < 0 && left >= -URGENT_FOR);
      time.classList.toggle("is-doubt", left >= 0 && left < DAY);
    } else {
      time.textContent = "age" in time.dataset ? length(Math.max(0, -left)) : written(instant);
    }
    time.title = written(instant);
  }
}

show();
setInterval(show, MINUTE / 2);
document.addEventListener("refreshed", show);
