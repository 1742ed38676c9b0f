// Which facts a view shows.
const GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega".split(" ");
const SUGGESTIONS = 6;

// As `name_key` folds a name.
const fold = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[\s\-_‐‑‒–−]/g, "")
    .replace(/[α-ω]/g, (letter) => GREEK[letter.charCodeAt(0) - "α".charCodeAt(0)]);

const genesBySynonym = new Map();
for (const gene of genes) {
  for (const key of gene.id ? [...gene.synonyms, fold(gene.id)] : gene.synonyms) {
    if (!genesBySynonym.get(key)?.push(gene)) genesBySynonym.set(key, [gene]);
  }
}
const papersById = Map.groupBy(papers.keys(), (number) => papers[number].id.toLowerCase());

// An approved symbol means its own gene alone, though it may be another's synonym.
function genesNamed(term) {
  const own = genesByKey.get(fold(term));
  return own?.id ? [own] : [own ?? [], genesBySynonym.get(fold(term)) ?? []].flat();
}

function genesStarting(term) {
  const start = fold(term);
  return genes.filter((gene) => start && gene.key.startsWith(start)).sort((a, b) => b.facts.length - a.facts.length);
}

function readTerm(term) {
  const found = genesNamed(term);
  const cited = found.length ? undefined : papersById.get(term.toLowerCase().replace(/^pmid:?\s*/, ""));
  return { term, genes: new Set(found), papers: new Set(cited), isFound: Boolean(found.length || cited) };
}

// Any of the parts between commas must match, with all of its terms.
function readQuery(query) {
  const parts = readTerm(query.trim()).isFound ? [query] : query.split(/[,;]/);
  return parts.map((part) => part.trim()).filter(Boolean).map((part) =>
    readTerm(part).isFound ? [readTerm(part)] : part.split(/\s+/).map(readTerm));
}

function hasSentence(fact, test) {
  for (let at = 0; at < fact.sentences.length; at += STRIDE) {
    if (test(fact.sentences, at)) return true;
  }
  return false;
}

const isAbout = (fact, term) =>
  term.genes.has(fact.source) || term.genes.has(fact.target) ||
  (term.papers.size > 0 && hasSentence(fact, (numbers, at) => term.papers.has(numbers[at + PAPER])));

// Flags by place. A gene's own facts are far fewer to try than all.
function factsAbout(query) {
  const flags = new Uint8Array(facts.length);
  for (const terms of query) {
    const [{ genes: named, papers: cited }] = terms;
    for (const fact of cited.size ? facts : [...named].flatMap((gene) => gene.facts)) {
      if (terms.every((term) => isAbout(fact, term))) flags[fact.place] = 1;
    }
  }
  return flags;
}

// One and the same sentence must pass all of these filters.
function sentenceTest({ site, organism, section, from, to, own }) {
  if (!(site || organism || section || from || to || own)) return null;
  return (numbers, at) => {
    const year = (from || to) && papers[numbers[at + PAPER]].year;
    return (
      (!site || words[numbers[at + SITE]] === site) &&
      (!organism || words[numbers[at + ORGANISM]] === organism) &&
      (!section || words[numbers[at + SECTION]] === section) &&
      (!own || !numbers[at + BACKGROUND]) &&
      (!from || (year && year >= Number(from))) &&
      (!to || (year && year <= Number(to)))
    );
  };
}

// Every sentence in lower case. It is read once the list shows, a pack at a time.
let prose;
async function loadProse() {
  const packs = [];
  for await (const pack of texts) {
    packs.push(pack.map((text) => text.toLowerCase()));
    // What the reader does comes first. Safari has no idle callbacks.
    await new Promise((resume) => (window.requestIdleCallback ?? setTimeout)(resume));
  }
  prose = packs.flat();
}

function matches(candidates, view) {
  const query = readQuery(view.query ?? "");
  const isNamed = query.length ? factsAbout(query) : null;
  const inSentence = sentenceTest(view);
  const wanted = (view.text ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const { relation, status, decision, change } = view;
  const [leastScore, leastPapers] = [Number(view.score ?? 0), Number(view.papers ?? 0)];
  const mostScore = Number(view.ceiling || 1);
  const wordTests = wanted.map((word) => (numbers, at) => prose[numbers[at + TEXT]].includes(word));
  const hasWords = (fact) => wordTests.every((test) => hasSentence(fact, test));
  return candidates.filter(
    (fact) =>
      (!isNamed || isNamed[fact.place]) &&
      fact.score >= leastScore &&
      fact.score <= mostScore &&
      fact.papers >= leastPapers &&
      (!relation || fact.relation === relation) &&
      (!status || fact.status === status || fact.novelty === status) &&
      (!decision || (fact.decision || "undecided") === decision) &&
      (!change || fact.change === change) &&
      (!inSentence || hasSentence(fact, inSentence)) &&
      (!wanted.length || hasWords(fact)),
  );
}

// Say how the search was read, and offer the genes that start like its last word.
function showHint(query) {
  const terms = readQuery(query).flat();
  const remarks = terms.map(({ term, genes: found, isFound }) => {
    if (!isFound) return `No fact on “${term}”. `;
    const names = [...found].filter((gene) => gene.key !== fold(term)).map((gene) => gene.name);
    return names.length ? `“${term}” is ${names.join(" or ")}. ` : "";
  });
  const last = terms.at(-1);
  const others = last ? genesStarting(last.term).filter((gene) => !last.genes.has(gene)) : [];
  const chips = others.slice(0, SUGGESTIONS).map((gene) =>
    button("chip", gene.name, () => search(query.slice(0, query.lastIndexOf(last.term)) + gene.name)));
  byId("hint").replaceChildren(...remarks, ...(chips.length ? ["Similar: ", ...chips] : []));
}

function addChoices(name, values) {
  const select = byId("filters").elements[name];
  const choices = [...new Set(values)].filter(Boolean).sort(collator.compare);
  select.append(...choices.map((choice) => new Option(choice, choice)));
  select.parentElement.hidden = !choices.length;
}

function offerFilters() {
  for (const name of ["relation", "change"]) addChoices(name, facts.map((fact) => fact[name]));
  for (const [name, offset] of [["site", SITE], ["organism", ORGANISM], ["section", SECTION]]) {
    const used = new Set();
    for (const { sentences } of facts) {
      for (let at = offset; at < sentences.length; at += STRIDE) used.add(words[sentences[at]]);
    }
    addChoices(name, used);
  }
  const hasYears = papers.some((paper) => paper.year);
  for (const name of ["from", "to"]) byId("filters").elements[name].parentElement.hidden = !hasYears;
}

