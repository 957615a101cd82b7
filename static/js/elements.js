// Strings among `children` become text nodes, so names can never turn into markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Calls `show` with the answer to what is being typed in `input`, dropping answers that have been overtaken.
export function asYouType(input, url, show) {
  let latest;
  input.addEventListener("input", async () => {
    latest?.abort();
    const { signal } = (latest = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, 90));
    try {
      const response = await fetch(`${url}?${new URLSearchParams({ q: input.value })}`, { signal });
      if (response.ok) show(await response.text());
    } catch {
      // Overtaken, or offline. The next keystroke asks again.
    }
  });
}
