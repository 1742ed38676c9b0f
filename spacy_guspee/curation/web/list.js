// The table, and the view that the address holds: filters, order, page and open fact.
// Only one page of facts is ever in the DOM, so the length of the list costs little.
const PAGE_SIZE = 50;
const form = byId("filters");
const body = byId("facts");
const fields = [...form.elements].filter((field) => field.name);
const VERDICT_SIGNS = { accepted: "✓", rejected: "✗", "": "" };
const SORT_KEYS = {
  source: (fact) => fact.source.name,
  relation: (fact) => fact.relation,
  target: (fact) => fact.target.name,
  score: (fact) => fact.score,
  papers: (fact) => fact.papers,
  status: (fact) => fact.novelty || fact.status,
};
const orders = new Map([["-score", facts]]);
let view = {};
let matching = [];
let first = 0;
let selected = null;
const proseLoaded = loadProse();

const filtersOf = (view) => Object.fromEntries(fields.filter(({ name }) => view[name]).map(({ name }) => [name, view[name]]));

// Each distinct value is collated once. The sort is stable, so ties stay in order of score.
function ordered(order) {
  if (!orders.has(order)) {
    const groups = [...Map.groupBy(facts, SORT_KEYS[order.replace("-", "")])];
    groups.sort(([a], [b]) => (typeof a === "number" ? a - b : collator.compare(a, b)));
    orders.set(order, (order.startsWith("-") ? groups.reverse() : groups).flatMap(([, group]) => group));
  }
  return orders.get(order);
}

const order = () => (Object.hasOwn(SORT_KEYS, view.sort?.replace("-", "")) ? view.sort : "-score");

function factRow(fact) {
  const opener = element("button", "", fact.source.name);
  opener.ariaLabel = wording(fact);
  const doubts = [
    fact.speculated && "speculated",
    fact.against && `denied in ${count(fact.against)}`,
    fact.opposite && `opposite in ${count(fact.opposite)}`,
  ].filter(Boolean);
  const remarks = element("small", "", fact.change && badge(fact.change), doubts.join(", "));
  const row = element(
    "tr",
    "fact",
    element("td", "name", opener),
    element("td", SIGN_NAMES[fact.sign], fact.relation, " ", remarks),
    element("td", "name", fact.target.name),
    element("td", "number", fact.score.toFixed(2)),
    element("td", "number papers", count(fact.papers)),
    element("td", "status", fact.status && badge(fact.novelty || fact.status)),
    element("td", "verdict"),
  );
  row.addEventListener("click", () => select(fact, true));
  return Object.assign(row, { fact });
}

function markRows() {
  const rows = [...body.rows];
  const current = rows.find((row) => row.fact === selected);
  for (const row of rows) {
    const { decision } = row.fact;
    row.dataset.decision = decision;
    row.ariaCurrent = row === current ? "true" : null;
    // The table is one stop for Tab.
    row.querySelector("button").tabIndex = row === (current ?? rows[0]) ? 0 : -1;
    Object.assign(row.lastChild, { textContent: VERDICT_SIGNS[decision], title: decision });
  }
}

const currentRow = () => body.querySelector("[aria-current]");
const focusRow = () => currentRow()?.querySelector("button").focus();

function showPage(place) {
  first = Math.floor(Math.max(0, Math.min(place, matching.length - 1)) / PAGE_SIZE) * PAGE_SIZE;
  const page = matching.slice(first, first + PAGE_SIZE);
  body.replaceChildren(...page.map(factRow));
  byId("shown").textContent = page.length
    ? `${count(first + 1)}–${count(first + page.length)} of ${count(matching.length)}`
    : "No facts match";
  byId("nothing").hidden = page.length > 0;
  // Not `disabled`, which would take the keyboard's focus away.
  byId("previous").ariaDisabled = String(first === 0);
  byId("next").ariaDisabled = String(first + PAGE_SIZE >= matching.length);
  markRows();
  byId("scroller").scrollTop = 0;
}

function remember(isStep) {
  const place = { page: first ? first / PAGE_SIZE + 1 : "", fact: selected && keyOf(selected) };
  const entries = Object.entries({ ...filtersOf(view), sort: view.sort, ...place });
  const address = `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
  if (address !== (location.hash || "#")) history[isStep ? "pushState" : "replaceState"](null, "", address);
}

// The open fact keeps its place on the screen, if it is still listed.
async function render(page = 1) {
  if (view.text && !prose) {
    byId("shown").textContent = "Reading the sentences…";
    await proseLoaded;
  }
  const top = currentRow()?.getBoundingClientRect().top;
  matching = matches(ordered(order()), view);
  const place = matching.indexOf(selected);
  showPage(place >= 0 ? place : (page - 1) * PAGE_SIZE);
  if (currentRow() && top) byId("scroller").scrollTop += currentRow().getBoundingClientRect().top - top;
  currentRow()?.scrollIntoView({ block: "nearest" });
  for (const header of document.querySelectorAll("th[data-key]")) {
    header.ariaSort = { [header.dataset.key]: "ascending", [`-${header.dataset.key}`]: "descending" }[order()] ?? null;
  }
  showHint(view.query ?? "");
  showDetail();
}

async function select(fact, isStep = false) {
  selected = fact;
  const place = matching.indexOf(fact);
  if (place >= 0 && (place < first || place >= first + PAGE_SIZE)) showPage(place);
  markRows();
  remember(isStep);
  focusRow();
  await showDetail();
}

function step(by) {
  const place = matching.indexOf(selected);
  const fact = matching[place < 0 ? first : place + by];
  if (fact) select(fact, !selected);
}

function closeDetail() {
  focusRow();
  selected = null;
  markRows();
  remember(true);
  showDetail();
}

async function applyFilters(isStep) {
  view = { ...Object.fromEntries(new FormData(form)), sort: view.sort };
  selected = null;
  await render();
  remember(isStep);
}

function search(query) {
  form.elements.query.value = query;
  applyFilters(true);
}

function showFurtherFilters(isShown) {
  byId("further").hidden = !isShown;
  byId("more").ariaExpanded = String(isShown);
}

let typedIn = null; // one stretch of typing is one step for Back
function restore() {
  view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  for (const field of fields) {
    const value = view[field.name] ?? "";
    // A shared link may ask for what this list lacks, and the form must still show it.
    if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value));
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
    if (value) field.parentElement.hidden = false;
    if (value && byId("further").contains(field)) showFurtherFilters(true);
  }
  selected = factWithKey(view.fact ?? "") ?? null;
  typedIn = null;
  render(Number(view.page) || 1);
}

async function downloadTable() {
  const columns = "source relation target score text_score papers status novelty decision note change papers_against papers_opposite source_id target_id site organism year section documents sentence";
  const rows = [columns.split(" ")];
  const listed = matching;
  const details = await Promise.all(listed.map(detailsOf));
  listed.forEach((fact, place) => {
    const cited = papersOf(fact).filter((paper) => entryOf(fact, paper.id)?.decision !== "rejected");
    const joined = (offset) => [...new Set(column(fact, offset).map((n) => words[n]))].filter(Boolean).sort().join("|");
    const best = details[place].stated.find((paper) => paper.id === cited[0]?.id);
    rows.push([
      ...[fact.source.name, fact.relation, fact.target.name, fact.score, fact.textScore, cited.length],
      ...[fact.status, fact.novelty, fact.decision, entryOf(fact)?.note, fact.change, fact.against, fact.opposite],
      ...[fact.source.id, fact.target.id, joined(SITE), joined(ORGANISM)],
      cited.reduce((year, paper) => Math.max(year, paper.year), 0) || "",
      ...[joined(SECTION), cited.map((paper) => paper.id).join("|"), best?.sentences[0].text],
    ]);
  });
  download("filtered-facts.tsv", rows);
}

form.addEventListener("input", ({ target }) => {
  applyFilters(target !== typedIn);
  typedIn = target.matches("select, [type=checkbox]") ? null : target;
});
form.addEventListener("focusout", () => (typedIn = null));
form.addEventListener("submit", (event) => event.preventDefault());
for (const header of document.querySelectorAll("th[data-key]")) {
  header.querySelector("button").addEventListener("click", async () => {
    const isDescending = header.ariaSort ? header.ariaSort === "ascending" : header.classList.contains("number");
    view.sort = (isDescending ? "-" : "") + header.dataset.key;
    await render();
    remember(true);
  });
}

function turnPage(control, by) {
  if (control.ariaDisabled === "true") return;
  selected = null;
  showPage(first + by);
  showDetail();
  remember(true);
}

const CLICKS = {
  previous: ({ target }) => turnPage(target, -PAGE_SIZE),
  next: ({ target }) => turnPage(target, PAGE_SIZE),
  more: () => showFurtherFilters(byId("further").hidden),
  clear: () => (form.reset(), applyFilters(true)),
  undo,
  explain: () => byId("help").showModal(),
  "save-decisions": downloadDecisions,
  "save-table": downloadTable,
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
addEventListener("hashchange", restore);
addEventListener("storage", () => (loadDecisions(), showDecisions()));
offerFilters();
loadDecisions();
restore();
showDecisions();

