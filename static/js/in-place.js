// Sends a form marked `data-in-place` without leaving the page, so that the music plays on and the list stays in view.
import { element } from "./elements.js";
import { parsePage, swap } from "./swap.js";

const TOAST_MS = 8000;

const toast = document.getElementById("toast");
let shownPath = location.pathname;
let toastTimer;

function announce(kind, ...words) {
  toast.replaceChildren(...(words.length ? [element("p", { className: `note ${kind}` }, ...words)] : []));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

export async function sendInPlace(form, submitter) {
  const body = new FormData(form, submitter);
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  const fresh = parsePage((await response?.text().catch(() => "")) ?? "");
  const [main, problem, message] = ["main", "[role=alert]", "[role=status]"].map((selector) => fresh.querySelector(selector));
  form.removeAttribute("aria-busy");
  if (problem || !main) return announce("error", problem?.textContent ?? "Segue cannot be reached. Check your connection, and try again.");

  message?.remove();
  announce("message", ...(message?.childNodes ?? []));
  if (form.matches(":has([type=search])")) form.reset();
  // A party's page keeps whatever is being typed outside its live parts.
  const live = fresh.querySelectorAll("[data-live]");
  swap(live.length ? live : [main]);
  document.title = fresh.title;
  const { pathname, href } = new URL(response.url);
  if (pathname !== shownPath) history.pushState(null, "", href);
  shownPath = pathname;
  if (form.dataset.inPlace === "top") scrollTo({ top: 0 });
}

window.addEventListener("popstate", () => location.pathname !== shownPath && location.reload());
