// Replaces parts of the page without losing the reader's place in it.
const CONTROLS = "main :is(a, button, input:not([type=hidden]), select, textarea, summary)";

const all = (selector) => [...document.querySelectorAll(selector)];
const nameOf = (control) => control.id || control.ariaLabel || control.value || control.textContent;

export function parsePage(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const unused of page.querySelectorAll("noscript")) unused.remove();
  return page;
}

// Each part takes the place of the element with its id.
export function swap(parts) {
  const focused = document.activeElement.closest(".menu")?.querySelector("summary") ?? document.activeElement;
  const place = all(CONTROLS).indexOf(focused);
  const opened = all("details[id][open]");
  const playing = document.querySelector("[data-play][aria-current]");
  const top = scrollY;

  for (const part of parts) document.getElementById(part.id)?.replaceWith(part);

  const twin = (old) => all(CONTROLS).find((control) => control.tagName === old.tagName && nameOf(control) === nameOf(old));
  for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
  if (playing) twin(playing)?.setAttribute("aria-current", "true");
  if (!focused.isConnected) (twin(focused) ?? all(CONTROLS)[place])?.focus({ preventScroll: true });
  if (scrollY !== top) scrollTo({ top });
  document.dispatchEvent(new Event("page-changed"));
}
