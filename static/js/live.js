// Keeps a party's page up to date.
import { isPlayerOpen } from "./player.js";
import { parsePage, swap } from "./swap.js";

const INTERVAL_MS = 2500;

const queue = () => document.getElementById("party-queue");
const loadAgain = () => location.replace(location.pathname); // unlike a reload, this never sends a form twice

export async function refreshParty() {
  const asked = queue();
  const response = await fetch(asked.dataset.url).catch(() => null);
  if (response?.status === 404) loadAgain();
  if (response?.status !== 200) return;
  const fresh = parsePage(await response.text());
  if (asked.isConnected) swap(fresh.querySelectorAll("[data-live]")); // or else another refresh was quicker
}

export async function followParty() {
  // The forms around the live parts depend on the lock, and on whether this browser has joined.
  const { standing } = queue().dataset;
  document.addEventListener("page-changed", () => queue().dataset.standing !== standing && loadAgain());
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    if (!document.hidden || isPlayerOpen()) await refreshParty().catch(() => {});
  }
}
