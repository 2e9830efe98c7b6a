// Keeps the researcher's page up to date.
export {};

const live = /** @type {HTMLElement} */ (document.getElementById("live"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));

async function refresh() {
  const response = await fetch(location.pathname);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  if (!fresh) throw new Error(response.statusText);
  if (fresh.innerHTML !== live.innerHTML) live.replaceChildren(...fresh.childNodes);
  status.textContent = "";
}

setInterval(() => refresh().catch(() => {
  status.textContent = "The server does not answer, so these figures are old.";
}), 2000);
