import { one } from "./dom.js";

export const UNREACHABLE = "The server cannot be reached. Check the connection, then try again.";

/** What the server would not do, in its own words. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export function csrfToken() {
  return one("meta[name=csrf]", HTMLMetaElement).content;
}

/**
 * @param {string} address
 * @param {RequestInit} [options]
 * @throws {Refusal}
 */
export async function request(address, options) {
  const headers = { accept: "application/json", "x-csrf-token": csrfToken() };
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Refusal("unreachable", UNREACHABLE);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.code ?? "failed", problem.detail ?? `The server answered ${response.status}.`);
}

/**
 * Markup from our own templates, which have escaped all that people and documents wrote.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function requestPage(address, options) {
  const response = await request(address, options);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 * @returns {RequestInit}
 */
export function posted(form, submitter) {
  const data = new FormData(form, submitter);
  if (form.enctype === "multipart/form-data") return { method: "POST", body: data };
  return { method: "POST", body: new URLSearchParams([...data].map(([name, value]) => [name, String(value)])) };
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
