// Sends the page's forms without leaving it, so that the keyboard stays up and a second message can follow at once.
"use strict";

/** Requests go one at a time, in order. */
let queue = Promise.resolve();
let waiting = 0;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Document} page @param {string} name */
const field = (page, name) => /** @type {HTMLInputElement | null} */ (page.querySelector(`#say [name=${name}]`));

let expiry = 0;

/** Writes times as the customer would, and looks at the chat again when its quote runs out. */
function showLocalTimes() {
  clearTimeout(expiry);
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
    const [left, day] = [Date.parse(time.dateTime) - Date.now(), 86_400_000];
    if (left > -1000 && left < day && part("buy")) expiry = setTimeout(() => enqueue(location.href), left + 1000);
  }
}

/** Shows the server's page, but keeps the box that the customer may be typing in. @param {Document} page */
function show(page) {
  for (const id of ["log", "state"]) {
    part(id).replaceChildren(...(page.getElementById(id)?.childNodes ?? []));
  }
  const [version, newVersion] = [field(document, "version"), field(page, "version")];
  if (version?.form && newVersion?.form) {
    version.value = newVersion.value;
    version.form.action = newVersion.form.getAttribute("action") ?? "";
  } else {
    version?.form?.remove();
  }
  showLocalTimes();
  part("log").scrollIntoView(false);
}

/** @param {string} text */
function putBack(text) {
  const box = field(document, "text");
  if (box) box.value = `${text} ${box.value}`.trim();
}

/** With no body, this only fetches the page. @param {string} action @param {URLSearchParams} [body] */
async function send(action, body) {
  try {
    const response = await fetch(action, { method: body ? "POST" : "GET", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("log")) throw new Error("the answer is not the shop's page");
    if (response.ok) history.replaceState(null, "", response.url);
    else putBack(body?.get("text") ?? "");
    // The server answers quick messages together, so its answer to an earlier one is never shown.
    if (waiting === 1) show(page);
  } catch {
    const notice = Object.assign(document.createElement("p"), { role: "alert" });
    notice.textContent = "The shop could not be reached. Try again.";
    document.querySelectorAll(".pending, [role=alert]").forEach((stale) => stale.remove());
    part("state").prepend(notice);
    putBack(body?.get("text") ?? "");
  } finally {
    waiting--;
  }
}

/** @param {string} action @param {URLSearchParams} [body] */
function enqueue(action, body) {
  waiting++;
  queue = queue.then(() => send(action, body));
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const body = new URLSearchParams();
  new FormData(form, event.submitter).forEach((value, name) => body.append(name, String(value)));
  const box = field(document, "text");
  if (box?.form === form) {
    part("log").append(Object.assign(document.createElement("li"), { className: "buyer pending", textContent: box.value }));
    part("log").scrollIntoView(false);
    box.value = "";
  }
  enqueue(form.action, body);
});

showLocalTimes();
