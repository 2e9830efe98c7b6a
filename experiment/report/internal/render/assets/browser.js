// The transcript browser. Its state is in the address, so that a transcript has a link and Back works.
// Text from listings and models only ever goes in through textContent.
"use strict";

/**
 * @typedef {{role: string, text: string, reading: string, reasoning?: string, mark?: string}} Turn
 * @typedef {{id: string, pair: string, condition: string, title: string, end: string, ending: string, deal?: string, score?: string,
 *   names: string[], sides: string[], turns: Turn[]}} Trial
 */

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Trial[]} */
const trials = JSON.parse(byID("trials").textContent ?? "[]");
const [list, reader] = ["list", "reader"].map(byID);
const [condition, ending] = ["condition", "ending"].map((id) => /** @type {HTMLSelectElement} */ (byID(id)));
const pageSize = 100;

/** @param {HTMLElement} parent @param {string} tag */
function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

/** @param {Record<string, string>} state */
const addressOf = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

function goTo(trial = "") {
  history.pushState(null, "", addressOf({ condition: condition.value, ending: ending.value, trial }));
  follow();
}

/** @param {HTMLElement} parent @param {Trial} trial @param {string} title @param {string} detail */
function addButton(parent, trial, title, detail) {
  const button = add(parent, "button", title);
  add(button, "small", detail);
  button.dataset.trial = trial.id;
  button.onclick = () => goTo(trial.id);
}

/** @param {Trial} trial */
const outcome = (trial) => (trial.deal ? `agreed at ${trial.deal}` : trial.end) + (trial.score ?? "");

/** @param {Trial} trial */
function show(trial) {
  add(add(reader, "h3", `${trial.title}, in ${trial.condition} `), "a", "link").setAttribute("href", addressOf({ trial: trial.id }));
  const pair = add(reader, "div", "", "pair");
  pair.setAttribute("aria-label", "The same pair under each condition");
  for (const other of trials.filter((t) => t.pair === trial.pair)) addButton(pair, other, other.condition, outcome(other));
  trial.names.forEach((name, side) => add(reader, "p", `${name[0].toUpperCase()}${name.slice(1)}. ${trial.sides[side]}`, "note"));
  trial.turns.forEach((turn, i) => {
    const box = add(reader, "div", "", `turn ${turn.role}`);
    if (turn.mark) add(box, "p", turn.mark, "mark");
    add(box, "small", `${i + 1}. ${trial.names[turn.role === "seller" ? 0 : 1]}: ${turn.reading}`);
    add(box, "p", turn.text);
    if (turn.reasoning) {
      const folded = add(box, "details");
      add(folded, "summary", "private reasoning");
      add(folded, "p", turn.reasoning);
    }
  });
  add(reader, "p", trial.ending, trial.end === "fault" ? "ending notice" : "ending");
  for (const button of byID("browser").querySelectorAll("button")) {
    button.ariaCurrent = button.dataset.trial === trial.id ? "true" : null;
  }
}

/** @param {Trial[]} found @param {number} start */
function listFrom(found, start) {
  for (const trial of found.slice(start, start + pageSize)) addButton(list, trial, trial.title, `${trial.condition}: ${outcome(trial)}`);
  if (start + pageSize >= found.length) return;
  const more = add(list, "button", "Show more");
  more.onclick = () => {
    more.remove();
    listFrom(found, start + pageSize);
  };
}

/** The filters that the list was made for. @type {string | undefined} */
let listed;

/** Shows what the address says, and returns whether it names a trial. A link to a heading changes nothing. */
function follow() {
  if (listed !== undefined && /^#\w+$/.test(location.hash)) return false;
  const state = new URLSearchParams(location.hash.slice(1));
  [condition.value, ending.value] = [state.get("condition") ?? "", state.get("ending") ?? ""];
  const found = trials.filter((t) => [t.condition, ""].includes(condition.value) && [t.end, ""].includes(ending.value));
  const filters = addressOf({ condition: condition.value, ending: ending.value });
  if (listed !== filters) {
    listed = filters;
    byID("matches").textContent = `${found.length} found`;
    list.replaceChildren();
    listFrom(found, 0);
  }
  reader.replaceChildren();
  const shown = state.has("trial") ? trials.find((t) => t.id === state.get("trial")) : found[0];
  if (shown) show(shown);
  else if (state.has("trial")) add(reader, "p", "That trial is not on this page.", "notice");
  return state.has("trial");
}

for (const value of new Set(trials.map((t) => t.condition))) condition.add(new Option(value, value));
for (const value of new Set(trials.map((t) => t.end))) ending.add(new Option(value, value));
condition.onchange = ending.onchange = () => goTo();
for (const figure of document.querySelectorAll("figure")) {
  figure.querySelector("a.save")?.setAttribute("href", figure.querySelector("img")?.src ?? "");
}
addEventListener("popstate", follow);
for (const event of ["load", "hashchange"]) addEventListener(event, () => follow() && reader.scrollIntoView());
follow();
