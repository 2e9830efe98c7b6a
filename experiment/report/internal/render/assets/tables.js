// Fits, copies and prints the tables.
"use strict";

const tableFrames = [...document.querySelectorAll(".scroll")];

/** @param {Element[]} all */
const tooWide = (all) => all.filter((frame) => frame.scrollWidth > frame.clientWidth);

/** @param {Element} frame */
function stack(frame) {
  const labels = [...frame.querySelectorAll("th")].map((th) => th.textContent ?? "");
  for (const cell of frame.querySelectorAll("td")) cell.dataset.label = labels[cell.cellIndex];
  frame.classList.replace("wrapped", "stacked");
}

/** A table that is too wide first wraps its cells, and then sets each row as a block with its own labels.
 * @param {Element[]} some */
function fit(some) {
  for (const frame of some) frame.classList.remove("wrapped", "stacked");
  const wide = tooWide(some);
  for (const frame of wide) frame.classList.add("wrapped");
  tooWide(wide).forEach(stack);
}

let fittedWidth = 0;
function fitAll() {
  if (fittedWidth !== document.body.clientWidth) fit(tableFrames);
  fittedWidth = document.body.clientWidth;
}

fitAll();
addEventListener("resize", fitAll);
for (const frame of tableFrames) frame.closest("details")?.addEventListener("toggle", () => fit([frame]));

// A script cannot measure the paper, so the page is first laid out at its width.
/** @type {HTMLDetailsElement[]} */
let foldedTables = [];
addEventListener("beforeprint", () => {
  foldedTables = tableFrames.flatMap((frame) => frame.closest("details") ?? []).filter((details) => !details.open);
  for (const details of foldedTables) details.open = true;
  document.body.classList.add("on-paper");
  fitAll();
});
addEventListener("afterprint", () => {
  for (const details of foldedTables) details.open = false;
  document.body.classList.remove("on-paper");
  fitAll();
});

/** With tabs between its cells, a table pastes into a spreadsheet. @param {Element} section */
const asText = (section) =>
  [...section.querySelectorAll("tr")]
    .map((row) => [...row.cells].map((cell) => cell.textContent?.replace(/\s+/g, " ")).join("\t") + "\n")
    .join("");

/** @param {HTMLButtonElement} button */
async function copyTable(button) {
  const section = /** @type {HTMLElement} */ (button.closest("section"));
  const status = /** @type {HTMLElement} */ (section.querySelector(".copy [role=status]"));
  const text = button.dataset.latex ?? asText(section);
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = "Copied.";
    setTimeout(() => status.replaceChildren(), 2000);
  } catch {
    const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, rows: 6 });
    status.replaceChildren("The browser refused, so copy it from here.", box);
    box.select();
  }
}

for (const button of document.querySelectorAll("button")) {
  if (button.closest(".copy")) button.onclick = () => copyTable(button);
}
