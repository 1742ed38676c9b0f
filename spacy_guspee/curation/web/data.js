// The list, as page.py laid it out.
const index = JSON.parse(byId("index").textContent);
const { words } = index;
const genes = index.genes.map(([name, key, id, synonyms]) => ({ name, key, id, synonyms, facts: [] }));
const papers = index.papers.map(([id, year, isNew]) => ({ id, year, isNew }));
const newPapers = new Set(papers.filter((paper) => paper.isNew).map((paper) => paper.id));
// A fact's `sentences` has these numbers for each sentence that states it.
const [PAPER, SECTION, ORGANISM, SITE, BACKGROUND, STRIDE] = [0, 1, 2, 3, 4, 5];

const facts = index.facts.map((fields, place) => {
  const [source, target] = [genes[fields[0]], genes[fields[1]]];
  return {
    place,
    source,
    target,
    key: `${source.key} ${words[fields[2]]} ${target.key}`,
    relation: words[fields[2]],
    status: words[fields[3]],
    novelty: words[fields[4]],
    change: words[fields[5]],
    score: fields[6],
    textScore: fields[7],
    papers: fields[8],
    against: fields[9],
    opposite: fields[10],
    sign: fields[11],
    speculated: fields[12],
    sentences: fields[13],
    decision: "",
  };
});
for (const fact of facts) {
  fact.source.facts.push(fact);
  fact.target.facts.push(fact);
}
const factsByKey = new Map(facts.map((fact) => [fact.key, fact]));
const wording = (fact) => `${fact.source.name} ${fact.relation} ${fact.target.name}`;
const isPmid = (id) => /^[1-9]\d{0,8}$/.test(id);

const column = (fact, offset) => fact.sentences.filter((_, at) => at % STRIDE === offset);
const papersOf = (fact) => [...new Set(column(fact, PAPER))].map((number) => papers[number]);

const packs = document.querySelectorAll(".pack");
const opened = [];

function unpack(number) {
  const text = atob(packs[number].textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

async function detailsOf(fact) {
  const number = Math.floor(fact.place / index.factsPerPack);
  return (await (opened[number] ??= unpack(number)))[fact.place % index.factsPerPack];
}

