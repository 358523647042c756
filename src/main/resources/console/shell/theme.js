// The theme follows the system until the user picks the other one.
import {h} from "../ui/dom.js";

const KEY = "muster.theme";
const root = document.documentElement;

export function restoreTheme() {
  const kept = localStorage.getItem(KEY);
  if (kept) root.dataset.theme = kept;
}

export const themeButton = () =>
  h("button", {class: "small", title: "Switch between light and dark", onclick: switchTheme}, "Theme");

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  if (next === system) {
    delete root.dataset.theme;
    localStorage.removeItem(KEY);
  } else {
    root.dataset.theme = next;
    localStorage.setItem(KEY, next);
  }
}
