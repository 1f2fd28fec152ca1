// The review page: a field shows its words, a correction runs the checks again, and a key arms a decision.

import { all, on, one, refresh } from "./dom.js";
import { complain } from "./forms.js";
import { messageOf, posted, requestPage } from "./requests.js";
import { ownDocument, select } from "./viewer.js";

const form = one("#review", HTMLFormElement);
let unsaved = false;
let previews = 0;

/** @param {Element} field */
function controlOf(field) {
  return /** @type {HTMLInputElement} */ (field.querySelector("[name^='set.']"));
}

async function preview() {
  const turn = ++previews;
  const data = new FormData(form);
  /** @param {string} name */
  const edited = (name) => name.startsWith("set.") && data.get(name) !== data.get(name.replace("set.", "was."));
  for (const field of all(".field")) field.classList.toggle("edited", edited(controlOf(field).name));
  unsaved = [...data.keys()].some(edited);
  for (const button of all("[data-saves]")) button.textContent = unsaved ? "Save corrections" : "Check again";
  one("#outcome", HTMLElement).classList.add("waiting");
  try {
    const newer = await requestPage(`/documents/${ownDocument}/preview`, posted(form));
    if (turn !== previews) return;
    refresh("[data-checked]", newer);
    complain(form, "");
  } catch (error) {
    if (turn !== previews) return;
    complain(form, messageOf(error));
  }
  one("#outcome", HTMLElement).classList.remove("waiting");
}

/** @param {HTMLElement} [button] */
function arm(button) {
  for (const other of all(".armed")) other.classList.remove("armed");
  button?.classList.add("armed");
  for (const reason of all("#reason")) {
    reason.setAttribute(
      "placeholder",
      button ? `Why? Then Enter to ${button.dataset.arms}` : "Reason, for the audit trail",
    );
    if (button) reason.focus();
  }
}

on("change", "[name^='set.']", preview);

on("focusin", "[data-span]", (element) => select(element.dataset.in ?? ownDocument, element.dataset.span));
on("click", "button[data-span]", (button) => select(button.dataset.in ?? ownDocument, button.dataset.span));
on("focusin", ".field:not([data-span]) [name^='set.']", () => select(ownDocument));

// As in a one-line input, typing after Tab replaces the value.
on("focusin", ".field textarea:not([readonly])", (control) => /** @type {HTMLTextAreaElement} */ (control).select());

on("click", "[data-candidate]", (button) => {
  const control = controlOf(button.closest(".field") ?? form);
  control.value = button.dataset.candidate ?? "";
  preview();
});

// A key never decides by itself: it leads to the reason, where Enter does.
on("shortcut", "[data-arms]", (button, event) => {
  event.preventDefault();
  arm(button);
});
on("focusout", "#reason", () => arm());

on("shortcut", "[data-fields]", (_, event) => {
  event.preventDefault();
  const [field] = [...all(".field.is-doubt"), ...all(".field")];
  if (field) controlOf(field).focus();
});

form.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key !== "Enter" || event.isComposing || !(target instanceof HTMLElement)) return;
  if (!target.matches("#reason, [name^='set.']")) return;
  event.preventDefault();
  if (target.id === "reason") all(".armed")[0]?.click();
  else preview();
});

document.addEventListener("newer-page", (event) => {
  const newer = /** @type {CustomEvent<Document>} */ (event).detail.querySelector("#review");
  if (form.ariaBusy || !(newer instanceof HTMLElement) || newer.dataset.version === form.dataset.version) return;
  if (form.dataset.status === "processing") return location.reload();
  one("#meanwhile span", HTMLElement).textContent = newer.dataset.standing ?? "";
  one("#meanwhile", HTMLElement).hidden = false;
});

document.addEventListener("leaving", () => {
  unsaved = false;
});
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});

if (document.querySelector("[data-readable=true]"))
  select(ownDocument, new URLSearchParams(location.search).get("at")?.match(/^\d+:\d+:\d+$/)?.[0]);
