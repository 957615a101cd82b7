// Search as you type. A choice becomes a line in the field `data-finder`, or opens the page `data-finder-url`.
import { asYouType, element } from "./elements.js";

export function addFinder(finder) {
  const input = finder.querySelector("input");
  const list = element("ul", { id: `${input.id}-list`, className: "suggestions", role: "listbox", ariaLabel: "Songs", hidden: true });
  const target = document.getElementById(finder.dataset.finder);
  const addsLines = Boolean(target) && target !== input;
  let songs = [];
  let active = -1;

  function render(found, chosen = -1) {
    [songs, active] = [found, chosen];
    const options = songs.map((song, place) =>
      element(
        "li",
        { id: `${list.id}-${place}`, role: "option", ariaSelected: place === active, onclick: () => choose(song) },
        song.typed ? `Add “${song.typed}” ` : `${song.title} `,
        element("span", { className: "hint" }, song.typed ? "as typed" : song.artist),
      ),
    );
    list.replaceChildren(...options);
    list.hidden = !songs.length;
    input.ariaExpanded = songs.length > 0;
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  // An artist, or a song that the library lacks, can be added too.
  const asTyped = () => (addsLines && input.value.trim() ? [{ typed: input.value.trim() }] : []);

  function choose({ artist, title, uri, typed }) {
    const line = typed ? input.value.trim() : `${artist} - ${title}`;
    render([]);
    if (!target) {
      location.assign(`${finder.dataset.finderUrl}?${new URLSearchParams({ artist, title, id: uri?.slice(-22) ?? "" })}`);
    } else if (target === input) {
      input.value = line;
    } else {
      target.value = `${target.value.trim()}\n${line}\n`.trimStart();
      target.scrollTop = target.scrollHeight;
      input.value = "";
    }
  }

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && songs.length) {
      event.preventDefault();
      render(songs, (Math.max(active, step < 0 ? 0 : -1) + step + songs.length) % songs.length);
    } else if (event.key === "Enter" && (active >= 0 || addsLines)) {
      event.preventDefault();
      if (songs.length) choose(songs[Math.max(active, 0)]);
    } else if (event.key === "Escape") {
      render([]);
    }
  });
  input.addEventListener("blur", () => render([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus, and so the list
  asYouType(input, "/api/v1/songs", (text) => document.activeElement === input && render(input.value ? [...JSON.parse(text).songs, ...asTyped()] : []));
  input.form.addEventListener("submit", () => {
    asTyped().forEach(choose);
    render([]);
  });

  Object.assign(input, { role: "combobox", ariaExpanded: false, ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  finder.querySelector(".suggestions")?.remove();
  finder.append(list);
  finder.hidden = false;
}
