// Keeps a party's page up to date.
const INTERVAL_MS = 2500;

export async function refreshParty() {
  const asked = document.getElementById("party-queue");
  const response = await fetch(asked.dataset.url).catch(() => null);
  if (response?.status === 404) location.reload();
  if (response?.status !== 200) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!asked.isConnected) return; // another refresh was quicker
  const focused = document.activeElement.ariaLabel;
  for (const part of fresh.querySelectorAll("[data-live]")) document.getElementById(part.id)?.replaceWith(part);
  if (focused) [...document.querySelectorAll("[data-live] [aria-label]")].find((each) => each.ariaLabel === focused)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("party-changed"));
}

export async function followParty() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    if (!document.hidden) await refreshParty().catch(() => {});
  }
}
