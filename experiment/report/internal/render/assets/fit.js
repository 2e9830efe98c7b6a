// A table that is too wide first wraps its cells, and then sets each row as a block with its own labels.
const frames = [...document.querySelectorAll(".scroll")];
const tooWide = (all) => all.filter((frame) => frame.scrollWidth > frame.clientWidth);

function stack(frame) {
  const labels = [...frame.querySelectorAll("th")].map((th) => th.textContent);
  for (const cell of frame.querySelectorAll("td")) cell.dataset.label = labels[cell.cellIndex];
  frame.classList.replace("wrapped", "stacked");
}

function fit(some) {
  for (const frame of some) frame.classList.remove("wrapped", "stacked");
  const wide = tooWide(some);
  for (const frame of wide) frame.classList.add("wrapped");
  tooWide(wide).forEach(stack);
}

let fittedWidth = 0;
function fitAll() {
  if (fittedWidth !== document.body.clientWidth) fit(frames);
  fittedWidth = document.body.clientWidth;
}
fitAll();
addEventListener("resize", fitAll);
for (const frame of frames) frame.closest("details")?.addEventListener("toggle", () => fit([frame]));
