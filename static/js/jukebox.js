// Plays a party's list through: Spotify's player where a track has an id, and otherwise a preview.
import { element } from "./elements.js";
import { refreshParty } from "./live.js";
import { playPreview, show } from "./player.js";

const SPOTIFY_WAIT_MS = 8000;
const SILENCE_MS = 5000; // how long a song with nothing to play stays on the screen
const MAX_SILENT_SONGS = 3; // in a row; then it waits for the host, or an outage would use up the whole list

const now = () => document.getElementById("party-now").dataset;
let running = false; // nothing plays, and no third party is contacted, until the host presses play
let playing; // the song in the player
let silentSongs = 0;
let spotifyApi;

function loadSpotify() {
  return (spotifyApi ??= new Promise((resolve) => {
    window.onSpotifyIframeApiReady = resolve;
    document.head.append(element("script", { src: "https://open.spotify.com/embed/iframe-api/v1", onerror: () => resolve(null) }));
    setTimeout(resolve, SPOTIFY_WAIT_MS, null);
  }));
}

function playOnSpotify(api, song, finish) {
  const holder = element("div");
  show(holder);
  api.createController(holder, { uri: `spotify:track:${song.id}`, width: "100%", height: 80 }, (controller) => {
    song.stop = () => controller.destroy();
    silentSongs = 0;
    let nearEnd = false;
    controller.addListener("ready", () => controller.play());
    // There is no event for the end. The position reaches the duration, or goes back to the start and pauses.
    controller.addListener("playback_update", ({ data: { position, duration, isPaused } }) => {
      if (duration > 0 && (position >= duration || (nearEnd && isPaused && position === 0))) finish();
      nearEnd = duration > 0 && duration - position < 2000;
    });
  });
}

async function playCurrent() {
  playing?.stop?.();
  const song = (playing = { ...now() });
  const finish = () => {
    if (playing !== song || song.finished) return;
    song.finished = true;
    advance();
  };
  const api = song.id && (await loadSpotify());
  if (playing !== song) return;
  if (api) return playOnSpotify(api, song, finish);
  const audio = await playPreview(song, document.getElementById("resume").href);
  const skip = () => ++silentSongs < MAX_SILENT_SONGS && setTimeout(finish, SILENCE_MS);
  if (audio === null) skip();
  audio?.addEventListener("playing", () => (silentSongs = 0));
  audio?.addEventListener("ended", finish);
  audio?.addEventListener("error", skip);
}

async function advance() {
  const form = document.getElementById("advance").form;
  // The form says how many songs had been played, so sending it again cannot skip one.
  const sent = await fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" }).catch(() => null);
  if (sent) await refreshParty();
  else setTimeout(advance, SILENCE_MS);
}

document.addEventListener("page-changed", () => {
  if (!running || !now().title) return;
  if (now().played !== playing?.played) playCurrent();
  else if (playing.finished && now().waiting > 0) advance(); // the list had run out, and has grown again
});

document.addEventListener("player-closed", () => {
  running = false;
  playing = undefined;
});

document.addEventListener("click", (event) => {
  const pressed = event.target.closest("#advance, #resume");
  if (!pressed) return;
  event.preventDefault();
  running = true;
  silentSongs = 0;
  if (pressed.id === "advance") advance();
  else playCurrent();
});
