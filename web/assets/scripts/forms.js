// A form is sent from here, so that a refusal appears beside it and nothing that was typed is lost.

import { all, on, one } from "./dom.js";
import { messageOf, posted, Refusal, request } from "./requests.js";

const TOAST_MILLISECONDS = 5000;

/** @param {string} message */
function toast(message) {
  const line = document.createElement("p");
  line.textContent = message;
  one(".toast", HTMLElement).replaceChildren(line);
  setTimeout(() => line.remove(), TOAST_MILLISECONDS);
}

/**
 * @param {ParentNode} form
 * @param {string} message
 */
export function complain(form, message) {
  const [place] = all("[data-refusal]", form);
  if (place) place.textContent = message;
  else if (message) toast(message);
}

/**
 * @param {string} address
 * @param {"said" | "refused"} kind
 * @param {string} message
 */
function leave(address, kind, message) {
  sessionStorage.setItem(kind, message);
  document.dispatchEvent(new Event("leaving"));
  location.assign(address);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function send(form, submitter) {
  const here = location.pathname + location.search;
  form.ariaBusy = "true";
  complain(form, "");
  try {
    const response = await request(submitter?.getAttribute("formaction") ?? form.action, posted(form, submitter));
    /** @type {{to: string | null, said: string, secret: string | null}} */
    const { to, said, secret } = await response.json();
    if (secret) {
      one("#secret code", HTMLElement).textContent = secret;
      one("#secret", HTMLDialogElement).onclose = () => leave(here, "said", said);
      one("#secret", HTMLDialogElement).showModal();
    } else if (!to && "stays" in form.dataset) {
      toast(said);
      document.dispatchEvent(new Event("desk-changed"));
    } else {
      return leave(to ?? here, "said", said);
    }
  } catch (error) {
    // The corrections were saved, and what they brought out must be on show.
    if (error instanceof Refusal && error.code === "new-findings") return leave(here, "refused", error.message);
    complain(form, messageOf(error));
    if (form.id === "review") document.dispatchEvent(new Event("desk-changed"));
  }
  form.ariaBusy = null;
}

on("submit", "form[method=post]", (form, event) => {
  event.preventDefault();
  if (form instanceof HTMLFormElement && event instanceof SubmitEvent && !form.ariaBusy) send(form, event.submitter);
});

// A page that comes back from the browser's history may show a decision that has since been made.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

on("click", "[data-opens]", (button) => one(`#${button.dataset.opens}`, HTMLDialogElement).showModal());
on("click", "[data-closes]", (button) => button.closest("dialog")?.close());

const said = sessionStorage.getItem("said");
if (said) toast(said);
complain(document, sessionStorage.getItem("refused") ?? "");
sessionStorage.removeItem("said");
sessionStorage.removeItem("refused");
