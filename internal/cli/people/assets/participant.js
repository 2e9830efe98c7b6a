// Keeps a participant's page up to date, and sends their moves. The server decides everything, and has all the words.
export {};

/**
 * @typedef {{who: string, isOwn: boolean, text: string, act: string}} Turn
 * @typedef {{version: number, page: string, turns: Turn[], status: string, canMove: boolean, accept: string}} News
 * @typedef {{problem?: string, question?: string}} Receipt
 */

const given = /** @type {HTMLElement} */ (document.querySelector("script[data-page]")).dataset;
const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form#move"));
const draftKey = "draft " + location.pathname;

/** @type {News | null} */
let news = null;
let isSending = false;
let typed = {keys: 0, pasted: 0};

/** @param {string} id */
const element = id => /** @type {HTMLElement} */ (document.getElementById(id));
const fields = () => /** @type {HTMLInputElement[]} */ ([...form?.querySelectorAll("[name]") ?? []]);

/** Sets a text only if it differs, or a screen reader would say it again.
 * @param {string} id @param {string} text */
function say(id, text) {
  const target = document.getElementById(id);
  if (target && target.textContent !== text) target.textContent = text;
}

/** Asks until the server answers. That is safe for a move, which names its turn.
 * @param {string} path @param {RequestInit} [options] @returns {Promise<Response>} */
async function ask(path, options) {
  for (let pause = 500; ; pause = Math.min(2 * pause, 4000)) {
    const response = await fetch(location.pathname + path, {...options, signal: AbortSignal.timeout(35000)}).catch(() => null);
    if (response && response.status < 500) return response;
    say("status", given.offline ?? "");
    await new Promise(resolve => setTimeout(resolve, pause));
  }
}

async function follow() {
  for (let seen = ""; ;) {
    const response = await ask("/news?seen=" + seen);
    news = await response.json().catch(() => null);
    if (response.status === 404 || news && news.page !== given.page) return location.replace(location.pathname);
    seen = String(news?.version ?? "");
    show();
    if (!news) await new Promise(resolve => setTimeout(resolve, 2000));
  }
}

function show() {
  if (!news) return;
  say("status", news.status);
  if (!form) return;
  const log = element("log");
  const unseen = news.turns.slice(log.childElementCount);
  log.append(...unseen.map(turnElement));
  if (unseen.length > 0) log.scrollTop = log.scrollHeight;
  say("accept", news.accept);
  element("accept").hidden = news.accept === "";
  // A button that is truly disabled would drop the keyboard's focus.
  for (const button of form.querySelectorAll("button")) button.ariaDisabled = String(!news.canMove || isSending);
}

/** @param {Turn} turn */
function turnElement(turn) {
  const bubble = document.createElement("div");
  bubble.className = turn.isOwn ? "turn own" : "turn";
  for (const [className, textContent] of [["who", turn.who], ["words", turn.text], ["act", turn.act]]) {
    bubble.append(Object.assign(document.createElement("p"), {className, textContent, dir: "auto"}));
  }
  return bubble;
}

/** @param {string} question @returns {Promise<boolean>} */
function isConfirmed(question) {
  const dialog = /** @type {HTMLDialogElement} */ (element("confirm"));
  say("question", question);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), {once: true}));
}

/** @param {URLSearchParams} body @returns {Promise<Receipt>} */
async function post(body) {
  const response = await ask("/move", {method: "POST", body});
  return response.json().catch(() => ({problem: given.tooFast}));
}

/** @param {string} act @param {number} turn */
async function send(act, turn) {
  const body = new URLSearchParams({act, turn: String(turn), keys: String(typed.keys), pasted: String(typed.pasted)});
  for (const field of fields()) body.append(field.name, field.value);
  let receipt = await post(body);
  if (receipt.question) {
    if (!await isConfirmed(receipt.question)) return;
    body.set("confirmed", "yes");
    receipt = await post(body);
  }
  say("problem", receipt.problem ?? "");
  if (receipt.problem) return;
  // The options stay chosen, as a start for the next offer. So do words that were typed since.
  for (const field of fields()) {
    if (field.name !== "option" && field.value === body.get(field.name)) field.value = "";
  }
  typed = {keys: 0, pasted: 0};
  keepDraft();
}

function showScore() {
  const chosen = [...form?.querySelectorAll("select") ?? []].map(select => Number(select.selectedOptions[0].dataset.points));
  const score = chosen.reduce((sum, points) => sum + points, 0);
  say("score", Number.isNaN(score) ? "–" : String(Number(score.toFixed(2))));
}

/** A browser may refuse its storage, and then only a draft is lost.
 * @param {() => void} use */
function ifStorageWorks(use) {
  try { use(); } catch { /* see above */ }
}

function keepDraft() {
  ifStorageWorks(() => sessionStorage.setItem(draftKey, JSON.stringify({typed, values: fields().map(field => field.value)})));
}

function restoreDraft() {
  ifStorageWorks(() => {
    const draft = JSON.parse(sessionStorage.getItem(draftKey) ?? "null");
    if (!draft) return;
    typed = draft.typed;
    fields().forEach((field, i) => field.value = draft.values[i]);
  });
}

if (form) {
  restoreDraft();
  showScore();
  // They have just read the brief, and on a phone it would push the conversation off the screen.
  if (matchMedia("(max-width: 48rem)").matches) element("brief").removeAttribute("open");
  element("message").addEventListener("keydown", () => typed.keys++);
  element("message").addEventListener("paste", event => typed.pasted += event.clipboardData?.getData("text").length ?? 0);
  element("message").addEventListener("drop", event => typed.pasted += event.dataTransfer?.getData("text").length ?? 0);
  form.addEventListener("input", () => { keepDraft(); showScore(); });
  form.addEventListener("submit", async event => {
    event.preventDefault();
    if (!news?.canMove || isSending) return;
    isSending = true;
    show();
    await send(/** @type {HTMLButtonElement} */ (event.submitter).value, news.turns.length);
    isSending = false;
    show();
  });
}
follow();
