// What every signed-in page does.

import "./keys.js";
import "./live.js";
import "./times.js";
import { on } from "./dom.js";

on("click", "[data-switches-theme]", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});
