// Everything here improves a page that already works without it.
import { addFinder } from "./finder.js";
import { improveGroupForm } from "./group.js";
import { sendInPlace } from "./in-place.js";
import { followParty } from "./live.js";
import { closePlayer, play } from "./player.js";

function improve() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = false;
  document.querySelectorAll(".finder:not(:has(.suggestions))").forEach(addFinder);
}

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Browsers offer the clipboard API only over HTTPS or on this machine, and a party's address is neither.
  await (navigator.clipboard ? navigator.clipboard.writeText(field.value) : document.execCommand("copy"));
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

document.addEventListener("click", (event) => {
  const target = (selector) => event.target.closest(selector);
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === target(".menu");
  if (target("[data-play]") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    play(target("[data-play]"));
  } else if (target("#player-close")) {
    closePlayer();
  } else if (target("[data-copy]")) {
    copy(target("[data-copy]"));
  } else if (target("[data-confirm]") && !confirm(target("[data-confirm]").dataset.confirm)) {
    event.preventDefault();
  }
});

document.addEventListener("keydown", (event) => {
  const menu = event.key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

document.addEventListener("change", (event) => {
  if (!event.target.matches("[data-submits]")) return;
  event.target.form.ariaBusy = null; // a second tick is not a double press
  event.target.form.requestSubmit();
});

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  const form = event.target;
  if ("inPlace" in form.dataset) {
    event.preventDefault();
    if (!form.ariaBusy) sendInPlace(form, event.submitter);
  }
  form.ariaBusy = true;
});

window.addEventListener("pageshow", () => {
  for (const form of document.forms) form.removeAttribute("aria-busy");
});

document.addEventListener("page-changed", improve);
improve();
if (document.getElementById("group")) improveGroupForm();
if (document.getElementById("party-queue")) followParty();
