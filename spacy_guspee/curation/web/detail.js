// The panel beside the list: a fact's papers, or else the searched gene's network.
const FIRST_PAPERS = 10;
const panel = byId("detail");
const SIDES = { stated: "Stated in", denying: "Denied in", opposing: "The opposite sign in" };
const GENE_PAGES = {
  "HGNC:": "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:",
  "NCBIGene:": "https://www.ncbi.nlm.nih.gov/gene/",
  "UP:": "https://www.uniprot.org/uniprotkb/",
};

function geneLink({ id }) {
  const prefix = Object.keys(GENE_PAGES).find((start) => id.startsWith(start));
  return prefix ? link(id, GENE_PAGES[prefix] + encodeURIComponent(id.slice(prefix.length))) : id;
}

function paperLink(id) {
  if (isPmid(id)) return link(`PMID ${id}`, `https://pubmed.ncbi.nlm.nih.gov/${id}/`);
  if (/^PMC\d+$/.test(id)) return link(id, `https://pmc.ncbi.nlm.nih.gov/articles/${id}/`);
  return element("b", "", id);
}

function decisionControls(fact, document) {
  const choice = (label, decision) => {
    const toggle = () => decide(fact, document, entryOf(fact, document)?.decision === decision ? "" : decision);
    return Object.assign(button(decision, label, toggle), { value: decision, title: `${label} (${label[0]})` });
  };
  const note = Object.assign(element("input", "note"), { placeholder: "Note" });
  note.ariaLabel = `Note on ${subject(fact, document)}`;
  note.addEventListener("input", () => change(fact, document, { note: note.value.trim() }));
  const controls = element("div", "controls", choice("Accept", "accepted"), choice("Reject", "rejected"), note);
  controls.dataset.document = document;
  return controls;
}

function markDetail() {
  for (const controls of selected ? panel.querySelectorAll(".controls") : []) {
    const { decision = "", note = "" } = entryOf(selected, controls.dataset.document) ?? {};
    const [accept, reject, input] = controls.children;
    for (const choice of [accept, reject]) choice.ariaPressed = String(choice.value === decision);
    if (input.value.trim() !== note) input.value = note;
    controls.closest(".paper")?.setAttribute("data-decision", decision);
  }
}

// Offsets count characters, as in Python, and not UTF-16 units.
function markedText({ text, marks }) {
  const characters = [...text];
  const edges = [...new Set([0, characters.length, ...marks.flatMap(([, ...range]) => range)])];
  edges.sort((a, b) => a - b);
  return edges.slice(1).map((end, place) => {
    const part = characters.slice(Math.max(edges[place], 0), Math.max(end, 0)).join("");
    const [role] = marks.find(([, from, to]) => from < end && end <= to) ?? [];
    return role ? Object.assign(element("mark", role, part), { title: role }) : part;
  });
}

async function copySentence(text, id) {
  try {
    await navigator.clipboard.writeText(`“${text.replace(/\s+/g, " ")}” (${isPmid(id) ? "PMID " : ""}${id})`);
    toast("Copied the sentence");
  } catch {
    toast("The browser did not allow copying. Select the sentence instead.");
  }
}

function sentenceBlock(sentence, id) {
  const notes = [`score ${sentence.score.toFixed(2)}`, ...sentence.notes].join(" · ");
  const copy = button("quiet copy", "Copy", () => copySentence(sentence.text, id));
  return element("div", "sentence", element("p", "", ...markedText(sentence)), element("small", "", notes, copy));
}

const folded = (label, ...children) => element("details", "", element("summary", "", label), ...children);

function paperCard(fact, paper, side) {
  const [best, ...others] = paper.sentences.map((sentence) => sentenceBlock(sentence, paper.id));
  const drawing = element("div", "guspee");
  drawing.innerHTML = paper.drawing || ""; // escaped where it was drawn
  const card = element(
    "article",
    `paper ${side}`,
    element(
      "div",
      "heading",
      element("span", "", paperLink(paper.id), paper.year && ` ${paper.year} `, newPapers.has(paper.id) && badge("added")),
      side === "stated" && decisionControls(fact, paper.id),
    ),
    best,
    others.length && folded(counted(others.length, "more sentence"), ...others),
    paper.drawing && folded("Nested events", drawing),
  );
  card.tabIndex = -1;
  card.dataset.document = paper.id;
  return card;
}

function paperList(fact, side, listed) {
  const cards = (from, to) => listed.slice(from, to).map((paper) => paperCard(fact, paper, side));
  const more = button("more", `Show all ${count(listed.length)} papers`, () => {
    const rest = cards(FIRST_PAPERS);
    more.replaceWith(...rest);
    markDetail();
    rest[0].focus();
  });
  const heading = element("h3", "", `${SIDES[side]} ${counted(listed.length, "paper")}`);
  return element("section", "", heading, ...cards(0, FIRST_PAPERS), listed.length > FIRST_PAPERS && more);
}

function summary(fact, { database, partners, ambiguous }) {
  const sharing = ` (the text alone ${fact.textScore.toFixed(2)}; ${counted(partners, "shared partner")})`;
  const identified = [fact.source, fact.target].filter((gene) => gene.id);
  const lines = {
    Score: [fact.score.toFixed(2) + (partners ? sharing : "")],
    Database: fact.status ? [badge(fact.novelty || fact.status), ...database.map((entry) => element("span", "entry", entry))] : [],
    Genes: identified.map((gene) => element("span", "gene", `${gene.name} `, geneLink(gene))),
    Ambiguous: ambiguous.length ? [ambiguous.join("; ")] : [],
  };
  const filled = Object.entries(lines).filter(([, parts]) => parts.length);
  return element("dl", "", ...filled.flatMap(([name, parts]) => [element("dt", "", name), element("dd", "", ...parts)]));
}

function searchedGene() {
  const found = readQuery(view.query ?? "").flat().flatMap((term) => [...term.genes]);
  return found.length === 1 ? found[0] : null;
}

async function showDetail() {
  const fact = selected;
  if (!fact) {
    const gene = searchedGene();
    const guide = () => element("div", "guide", ...byId("guide").cloneNode(true).children);
    panel.replaceChildren((gene && drawNetwork(gene)) || guide());
    return panel.classList.remove("open");
  }
  const details = await detailsOf(fact);
  if (fact !== selected) return;
  const name = (gene) => Object.assign(button("name", gene.name, () => search(gene.name)), { title: "All its facts" });
  const relation = element("span", SIGN_NAMES[fact.sign], ` ${fact.relation} `);
  const steps = [["↑", "Previous fact", () => step(-1)], ["↓", "Next fact", () => step(1)], ["✕", "Close", closeDetail]];
  const tools = steps.map(([sign, label, action]) => Object.assign(button("quiet", sign, action), { ariaLabel: label, title: label }));
  const title = element("h2", "", name(fact.source), relation, name(fact.target));
  const parts = [
    element("div", "top", element("div", "heading", title, element("span", "steps", ...tools)), decisionControls(fact, "")),
    summary(fact, details),
    ...Object.keys(SIDES).map((side) => details[side].length && paperList(fact, side, details[side])),
    drawNetwork(searchedGene() ?? fact.source),
  ];
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren(...parts.filter(Boolean));
  panel.classList.add("open");
  panel.scrollTop = 0;
  markDetail();
  if (hadFocus) focusRow();
}

function focusPaper(id) {
  const find = () => [...panel.querySelectorAll(".paper")].find((card) => card.dataset.document === id);
  if (!find()) panel.querySelector(".more")?.click();
  find()?.focus();
}

