// An element with `data-key` answers to that key. After `g`, one with `data-go` does.

import { all, one } from "./dom.js";

const enabled = one("#keys-enabled", HTMLInputElement);
enabled.checked = localStorage.getItem("keys") !== "off";
enabled.addEventListener("change", () => localStorage.setItem("keys", enabled.checked ? "on" : "off"));

let going = false;

/** @param {number} step */
function moveInList(step) {
  const rows = all(".opens");
  const at = rows.findIndex((row) => row.closest("tr")?.contains(document.activeElement));
  rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.focus();
}

/** @param {string} key */
function targetOf(key) {
  const row = document.activeElement?.closest("tr");
  const name = CSS.escape(key);
  if (going) return all(`[data-go="${name}"]`)[0];
  return (row && all(`[data-row-key="${name}"]`, row)[0]) ?? all(`[data-key="${name}"]`)[0];
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (target instanceof HTMLElement && target.matches("input, select, textarea")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (!enabled.checked || key.length > 1) return;
  const element = targetOf(key);
  going = !going && key === "g";
  if (element) {
    event.preventDefault();
    if (!element.dispatchEvent(new Event("shortcut", { bubbles: true, cancelable: true }))) return;
    if (element.matches("input, select")) element.focus();
    else element.click();
  } else if (key === "j" || key === "k") {
    moveInList(key === "j" ? 1 : -1);
  }
});
