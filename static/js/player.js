// The one player on a page. No third party is contacted until play is pressed.
import { element } from "./elements.js";

const dock = document.getElementById("player");
const slot = document.getElementById("player-slot");

export const isPlayerOpen = () => !dock.hidden;

export function show(...children) {
  dock.hidden = false;
  slot.replaceChildren(...children);
}

export function closePlayer() {
  document.querySelector("[data-play][aria-current]")?.removeAttribute("aria-current");
  slot.replaceChildren();
  dock.hidden = true;
  document.dispatchEvent(new Event("player-closed"));
}

export function play(cover) {
  closePlayer();
  cover.setAttribute("aria-current", "true");
  const { id, title } = cover.dataset;
  if (!id) return playPreview(cover.dataset, cover.href);
  const src = `https://open.spotify.com/embed/track/${encodeURIComponent(id)}`;
  show(element("iframe", { src, title: `Spotify player: ${title}`, allow: "encrypted-media; autoplay" }));
}

// Resolves to the audio element, to null if there is no preview, or to undefined if another song has taken over.
export async function playPreview({ artist, title }, searchUrl) {
  const waiting = element("p", {}, `Finding a preview of ${title}…`);
  show(waiting);
  const preview = await fetch(`/api/preview?${new URLSearchParams({ artist, title })}`)
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!waiting.isConnected) return undefined;

  const link = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
  const offerSearch = () => show(element("p", {}, `There is no preview of ${title}. `, link(searchUrl, "Search for it on Spotify")));
  if (!preview) {
    offerSearch();
    return null;
  }
  const audio = element("audio", { src: preview.url, controls: true, autoplay: true });
  audio.addEventListener("error", () => audio.isConnected && offerSearch());
  show(element("p", {}, element("strong", {}, title), ` · ${artist} · `, link(preview.link, "Preview from Deezer")), audio);
  return audio;
}
