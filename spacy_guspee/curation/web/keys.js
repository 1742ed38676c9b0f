// A key acts on the paper that has the focus, or else on the open fact.
const focusedPaper = () => document.activeElement.closest(".paper");

function move(by) {
  if (!focusedPaper()) return step(by);
  const stops = [...panel.querySelectorAll(".paper, .more")];
  const next = stops[stops.indexOf(focusedPaper()) + by];
  if (next?.matches(".more")) next.click();
  else next?.focus();
}

function decideByKey(decision) {
  const paper = focusedPaper();
  if (!selected) return toast("Open a fact first: press ↓");
  if (paper && !paper.matches(".stated")) return toast("Only a paper that states the fact can be judged");
  decide(selected, paper?.dataset.document ?? "", decision);
  if (decision) move(1);
}

const within = (selector) => (focusedPaper() ?? panel).querySelector(selector);
const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  arrowdown: () => move(1),
  arrowup: () => move(-1),
  arrowright: () => panel.querySelector(".paper")?.focus(),
  arrowleft: focusRow,
  escape: () => (focusedPaper() ? focusRow() : closeDetail()),
  a: () => decideByKey("accepted"),
  r: () => decideByKey("rejected"),
  x: () => decideByKey(""),
  u: undo,
  n: () => within(".note")?.focus(),
  c: () => within(".copy")?.click(),
  "/": () => form.elements.query.select(),
  "?": CLICKS.explain,
};

// Enter leaves a field for what it is about, where the keys work again.
function leaveField(event) {
  const { key, target } = event;
  if (target.matches(".note") && ["Enter", "Escape"].includes(key)) {
    if (focusedPaper()) focusedPaper().focus();
    else if (currentRow()) focusRow();
    else target.blur();
  } else if (target.type === "search" && ["Enter", "ArrowDown"].includes(key) && matching.length) {
    select(matching[first], true);
  } else return;
  event.preventDefault();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("help").open) return;
  if (event.target.matches("input, select")) return leaveField(event);
  const key = event.key.toLowerCase();
  if (!Object.hasOwn(KEYS, key) || (event.repeat && "aru".includes(key))) return;
  event.preventDefault();
  KEYS[key]();
});
