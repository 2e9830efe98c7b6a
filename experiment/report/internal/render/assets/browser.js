"use strict";
// Text from listings and models only ever goes in through textContent.
const trials = JSON.parse(document.getElementById("trials").textContent);
const [condition, ending, matches, list, reader] =
  ["condition", "ending", "matches", "list", "reader"].map((id) => document.getElementById(id));
const pageSize = 100;

function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  child.className = className;
  return child;
}

function addButton(parent, trial, title, detail) {
  const button = add(parent, "button", title);
  add(button, "small", detail);
  button.trial = trial;
  button.onclick = () => show(trial);
}

const outcome = (trial) => (trial.deal ? `agreed at ${trial.deal}` : trial.end);

function show(trial) {
  reader.replaceChildren();
  add(reader, "h3", trial.title);
  const pair = add(reader, "div", "", "pair");
  pair.setAttribute("aria-label", "The same pair under each condition");
  for (const other of trials.filter((t) => t.pair === trial.pair)) addButton(pair, other, other.condition, outcome(other));
  trial.names.forEach((name, side) => add(reader, "p", `${name[0].toUpperCase()}${name.slice(1)}. ${trial.sides[side]}`, "note"));
  trial.turns.forEach((turn, i) => {
    const box = add(reader, "div", "", `turn ${turn.role}`);
    add(box, "small", `${i + 1}. ${trial.names[turn.role === "seller" ? 0 : 1]}: ${turn.reading}`);
    add(box, "p", turn.text);
    if (turn.reasoning) {
      const folded = add(box, "details");
      add(folded, "summary", "private reasoning");
      add(folded, "p", turn.reasoning);
    }
  });
  if (trial.fault) add(reader, "p", `Fault: ${trial.fault}`, "notice");
  for (const button of document.querySelectorAll(".browser button")) {
    if (button.trial === trial) button.setAttribute("aria-current", "true");
    else button.removeAttribute("aria-current");
  }
}

function listFrom(found, start) {
  for (const trial of found.slice(start, start + pageSize)) addButton(list, trial, trial.title, `${trial.condition}: ${outcome(trial)}`);
  if (start + pageSize >= found.length) return;
  const more = add(list, "button", "Show more");
  more.onclick = () => {
    more.remove();
    listFrom(found, start + pageSize);
  };
}

function filter() {
  const found = trials.filter((t) => [t.condition, ""].includes(condition.value) && [t.end, ""].includes(ending.value));
  matches.textContent = `${found.length} found`;
  list.replaceChildren();
  reader.replaceChildren();
  listFrom(found, 0);
  if (found.length > 0) show(found[0]);
}

for (const [select, field] of [[condition, "condition"], [ending, "end"]]) {
  for (const value of new Set(trials.map((t) => t[field]))) select.add(new Option(value, value));
  select.onchange = filter;
}
for (const link of document.querySelectorAll("a.save")) link.href = link.closest("figure").querySelector("img").src;
filter();
