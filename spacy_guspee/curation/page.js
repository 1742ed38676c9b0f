// Only one page of facts is ever in the DOM, so the length of the list costs little.
const PAGE_SIZE = 100;
const LISTED_DOCUMENTS = 50;

const form = document.getElementById("filters");
const body = document.getElementById("facts");
const previous = document.getElementById("previous");
const next = document.getElementById("next");
const collator = new Intl.Collator("en", { numeric: true });

// Ignore case and hyphens, so that "il2" finds "IL-2".
const fold = (text) => text.toLowerCase().replace(/[-‐‑–_]/g, "");
const count = (number) => number.toLocaleString("en");

const facts = [...document.querySelectorAll(".pack")].flatMap((script) => {
  const pack = JSON.parse(script.textContent);
  script.remove();
  return pack.facts.map((fact, place) => {
    const names = fold([fact.source, fact.target, ...fact.identifiers].join(" "));
    const sentences = fact.evidence.map((item) => item.sentence);
    const rest = fold([fact.relation, ...fact.documents, ...sentences].join(" "));
    return { ...fact, pack, place, names, everything: `${names} ${rest}` };
  });
});
let sorted = facts;
let matching = facts;
let first = 0;

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const badge = (word) => element("span", `badge ${word}`, word);

function notes(fact) {
  return [
    fact.speculated && "speculated",
    fact.ambiguous.length && "ambiguous name",
    fact.status === "new" && fact.database.length && "pair known otherwise",
    fact.against && `denied in ${count(fact.against)}`,
    fact.opposite && `opposite sign in ${count(fact.opposite)}`,
  ].filter(Boolean).join(", ");
}

function factRow(fact) {
  const button = element("button", "", fact.source);
  button.ariaLabel = `${fact.source} ${fact.relation} ${fact.target}`;
  button.ariaExpanded = "false";
  const row = element(
    "tr",
    "fact",
    element("td", "name", button),
    element("td", ["negative", "", "positive"][fact.sign + 1], fact.relation),
    element("td", "name", fact.target),
    element("td", "number", fact.score.toFixed(2)),
    element("td", "number", count(fact.papers)),
    element("td", "", fact.status && badge(fact.status)),
    element("td", "notes", notes(fact)),
  );
  let details;
  row.addEventListener("click", () => {
    details ??= detailsRow(fact);
    if (details.isConnected) details.remove();
    else row.after(details);
    button.ariaExpanded = String(details.isConnected);
  });
  return row;
}

function detailsRow(fact) {
  const cell = element("td", "");
  cell.colSpan = 7;
  const unshown = fact.papers > fact.evidence.filter((item) => !item.negated).length;
  const documents = fact.documents.slice(0, unshown ? LISTED_DOCUMENTS : 0);
  const lists = {
    Database: fact.database,
    "Partners shared in the database": fact.partners ? [fact.partners] : [],
    Ambiguous: fact.ambiguous,
    Identifiers: fact.identifiers,
    [fact.papers > LISTED_DOCUMENTS ? "Best documents" : "Documents"]: documents,
  };
  for (const [title, items] of Object.entries(lists)) {
    if (items.length) {
      cell.append(element("p", "", element("b", "", `${title}: `), items.join("; ")));
    }
  }
  unpack(fact.pack.drawings).then((drawings) => {
    cell.append(...fact.evidence.map((item, i) => figure(item, drawings[fact.place][i])));
  });
  return element("tr", "details", cell);
}

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function figure(item, svg) {
  const drawing = element("div", "guspee");
  drawing.innerHTML = svg; // escaped where it was drawn
  drawing.role = "img";
  drawing.ariaLabel = item.sentence;
  const caption = element(
    "figcaption",
    "",
    element("b", "", item.document),
    `, characters ${item.start}–${item.end}, score ${item.score.toFixed(2)}`,
    item.negated ? badge("denies") : "",
    item.speculated ? badge("speculated") : "",
  );
  return element("figure", "", caption, drawing);
}

function show(start) {
  first = start;
  const page = matching.slice(first, first + PAGE_SIZE);
  body.replaceChildren(...page.map(factRow));
  document.getElementById("shown").textContent = page.length
    ? `${count(first + 1)}–${count(first + page.length)} of ${count(matching.length)}`
    : "No facts match";
  // Not `disabled`, which would take the keyboard's focus away.
  previous.ariaDisabled = String(first === 0);
  next.ariaDisabled = String(first + PAGE_SIZE >= matching.length);
}

function filter() {
  const { query, scope, relation, status, papers } = Object.fromEntries(new FormData(form));
  const words = fold(query).split(/\s+/).filter(Boolean);
  const hasStatus = (fact) =>
    status === "unrelated" ? !fact.database.length : fact.status === status;
  matching = sorted.filter(
    (fact) =>
      (!relation || fact.relation === relation) &&
      (!status || hasStatus(fact)) &&
      fact.papers >= Number(papers) &&
      words.every((word) => fact[scope].includes(word)),
  );
  show(0);
}

function sortBy(header) {
  const { key } = header.dataset;
  const isNumber = header.classList.contains("number");
  const descending = header.ariaSort ? header.ariaSort === "ascending" : isNumber;
  document.querySelector("[aria-sort]").ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
  const compare = isNumber ? (a, b) => a - b : collator.compare;
  // The sort is stable, so ties stay in the order of their scores.
  sorted = facts.toSorted((a, b) => compare(a[key], b[key]) * (descending ? -1 : 1));
  filter();
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
for (const header of document.querySelectorAll("th[data-key]")) {
  header.querySelector("button").addEventListener("click", () => sortBy(header));
}
for (const [button, step] of [[previous, -PAGE_SIZE], [next, PAGE_SIZE]]) {
  button.addEventListener("click", () => {
    if (button.ariaDisabled === "true") return;
    show(first + step);
    scrollTo(0, 0);
  });
}
filter();
