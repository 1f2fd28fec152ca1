// Shows a document, and marks runs of its words. A span is `part:start:end`, in bytes of the part's text.

import { all, on, one } from "./dom.js";
import { messageOf, request, requestPage } from "./requests.js";

/** @typedef {{sheet: string, left: number, top: number, width: number, height: number}} Box */

const pane = one(".sheets", HTMLElement);
const pageNumber = one("[data-page-number]", HTMLInputElement);
const asText = one("[data-as-text]", HTMLElement);
export const ownDocument = pane.dataset.document ?? "";

let shown = "";
let loaded = Promise.resolve();
/** @type {{id: string, span: string} | undefined} */
let selection;

/** @param {string} id */
function show(id) {
  const address = `/documents/${id}/sheets?text=${asText.ariaPressed}`;
  if (address === shown) return loaded;
  shown = address;
  for (const tab of all("[data-shows]")) tab.ariaPressed = String(tab.dataset.shows === id);
  one("[data-original]", HTMLAnchorElement).href = `/api/v1/documents/${id}/original`;
  pane.dataset.document = id;
  pane.ariaBusy = "true";
  pane.replaceChildren(one("#blank-sheet", HTMLTemplateElement).content.cloneNode(true));
  loaded = load(address, id);
  return loaded;
}

/**
 * @param {string} address
 * @param {string} id
 */
async function load(address, id) {
  try {
    const sheets = await requestPage(address);
    if (address !== shown) return;
    pane.replaceChildren(...sheets.body.childNodes);
    pane.scrollTop = 0;
    pageNumber.value = "1";
    one("[data-page-count]", HTMLElement).textContent = `of ${all(".sheet", pane).length}`;
    const read = id === ownDocument ? all(".field[data-span]").map((field) => field.dataset.span ?? "") : [];
    // A notice may be a mail's third attachment, or one of fifty in its file.
    reveal(await mark(id, read, "read"));
  } catch (error) {
    if (address !== shown) return;
    const note = Object.assign(document.createElement("p"), { className: "note is-stop", role: "alert" });
    note.textContent = `The document cannot be shown. ${messageOf(error)}`;
    pane.replaceChildren(note);
    shown = "";
  }
  pane.ariaBusy = null;
}

/**
 * The words of a span, on sheets that are shown as text.
 * @param {string} span
 */
function rangesOf(span) {
  const [part, start = 0, end = 0] = span.split(":").map(Number);
  const cells = all(`[data-part="${part}"] [data-at]`, pane);
  const first = cells.findLastIndex((cell) => Number(cell.dataset.at) <= start);
  const touched = cells.slice(Math.max(first, 0)).filter((cell) => Number(cell.dataset.at) < end);
  return touched.map((cell) => {
    const bytes = new TextEncoder().encode(cell.textContent ?? "");
    /** @param {number} byte */
    const offset = (byte) =>
      new TextDecoder().decode(bytes.slice(0, Math.max(0, byte - Number(cell.dataset.at)))).length;
    const range = new Range();
    range.setStart(cell.firstChild ?? cell, offset(start));
    range.setEnd(cell.firstChild ?? cell, offset(end));
    return range;
  });
}

/**
 * @param {Box} box
 * @param {string} span
 * @param {string} kind
 */
function draw({ sheet, left, top, width, height }, span, kind) {
  const rect = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  const attributes = { x: left - 1.5, y: top - 1, width: width + 3, height: height + 2, rx: 1.5, class: kind };
  for (const [name, value] of Object.entries(attributes)) rect.setAttribute(name, String(value));
  rect.dataset.span = span;
  pane.querySelector(`[data-sheet="${sheet}"] svg`)?.append(rect);
  return rect;
}

/**
 * Takes the place of the earlier marks of that kind, and returns the first of the new.
 * @param {string} id
 * @param {string[]} spans
 * @param {"read" | "selected"} kind
 */
async function mark(id, spans, kind) {
  const [began, wanted] = [shown, selection];
  const pictured = spans.length > 0 && pane.querySelector("svg");
  /** @type {Box[][]} */
  const boxes = pictured ? await (await request(`/documents/${id}/boxes?spans=${spans.join()}`)).json() : [];
  if (began !== shown || (kind === "selected" && wanted !== selection)) return;
  for (const earlier of pane.querySelectorAll(`rect.${kind}`)) earlier.remove();
  const rects = boxes.flatMap((ofSpan, index) => ofSpan.map((box) => draw(box, spans[index] ?? "", kind)));
  const ranges = spans.flatMap(rangesOf);
  CSS.highlights.set(kind, Object.assign(new Highlight(...ranges), { priority: Number(kind === "selected") }));
  return rects.find((rect) => rect.isConnected) ?? ranges[0];
}

/**
 * Marks a span and brings it into view. With no span, nothing is marked.
 * @param {string} id
 * @param {string} [span]
 */
export async function select(id, span = "") {
  selection = { id, span };
  await show(id);
  if (selection.id !== id || selection.span !== span) return;
  reveal(await mark(id, span ? [span] : [], "selected"));
}

/** @param {Element | Range | undefined} first */
function reveal(first) {
  if (!first) return;
  const [place, view] = [first.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (place.top < view.top || place.bottom > view.bottom - view.height / 5) {
    pane.scrollBy({ top: place.top - view.top - view.height / 3 });
  }
  if (place.left < view.left || place.right > view.right) pane.scrollBy({ left: place.left - view.left - 40 });
}

/** @param {HTMLElement} button */
function toggle(button) {
  button.ariaPressed = String(button.ariaPressed !== "true");
}

on("click", "[data-shows]", (tab) => select(tab.dataset.shows ?? ownDocument));

on("click", "[data-as-text]", (button) => {
  toggle(button);
  select(selection?.id ?? ownDocument, selection?.span);
});

on("click", "[data-zooms]", (button) => {
  const part = pane.scrollTop / pane.scrollHeight;
  toggle(button);
  pane.classList.toggle("zoomed");
  pane.scrollTop = part * pane.scrollHeight;
});

pageNumber.addEventListener("change", () => all(".sheet", pane)[Number(pageNumber.value) - 1]?.scrollIntoView());

pane.addEventListener("scroll", () => {
  const line = pane.scrollTop + pane.clientHeight / 3;
  pageNumber.value = String(Math.max(1, all(".sheet", pane).findLastIndex((sheet) => sheet.offsetTop <= line) + 1));
});

pane.addEventListener("click", ({ target }) => {
  if (!(target instanceof SVGElement && target.dataset.span)) return;
  all(`.field[data-span="${target.dataset.span}"] [name^="set."]`)[0]?.focus();
});
