/**
 * The one element that a template promises.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function one(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${selector}`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Listens on behalf of elements that may be replaced while the page is open.
 * @param {string} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: Event) => void} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) handle(element, event);
  });
}

/**
 * Brings regions up to date with a newer copy of the page. Each has an id, and the focus stays where it was.
 * @param {string} selector
 * @param {Document} newer
 */
export function refresh(selector, newer) {
  const focused = document.activeElement?.id;
  for (const region of all(selector)) {
    const replacement = newer.getElementById(region.id);
    if (replacement && !region.querySelector("dialog[open]")) region.replaceChildren(...replacement.childNodes);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("refreshed"));
}
