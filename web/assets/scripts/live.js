// Follows the desk's events, and brings each region marked `data-live` up to date.

import { one, refresh } from "./dom.js";
import { requestPage } from "./requests.js";

/** A batch raises hundreds of events a second, and one look at the page covers them all. */
const PAUSE_MILLISECONDS = 1500;

/** @type {EventSource | undefined} */
let events;
let looking = false;
let behind = false;

async function look() {
  behind = looking;
  if (looking) return;
  looking = true;
  try {
    const newer = await requestPage(location.href);
    document.dispatchEvent(new CustomEvent("newer-page", { detail: newer }));
    refresh("[data-live]", newer);
    one("#offline", HTMLElement).hidden = true;
  } catch {
    one("#offline", HTMLElement).hidden = false;
  }
  setTimeout(() => {
    looking = false;
    if (behind) look();
  }, PAUSE_MILLISECONDS);
}

/** A browser allows six connections to a server, so a hidden tab gives its own up. */
function follow() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`/api/v1/events?after=${one(".frame", HTMLElement).dataset.seq}`);
  events.onmessage = look;
  events.onerror = look;
}

if (document.querySelector("main [data-live]")) {
  follow();
  document.addEventListener("visibilitychange", follow);
  document.addEventListener("leaving", () => events?.close());
}
document.addEventListener("desk-changed", look);

// A reprocessing run raises no events, so its page looks for itself, and loads afresh when the run ends.
const working = () => document.querySelector("[data-working]");
if (working()) setInterval(() => (working() ? look() : location.reload()), PAUSE_MILLISECONDS);
