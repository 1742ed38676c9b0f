// The list, as page.py laid it out.
const index = JSON.parse(byId("index").textContent);
const { words } = index;
const genes = index.genes.map(([name, key, id, synonyms]) => ({ name, key, id, synonyms, facts: [] }));
const papers = index.papers.map(([id, year, isNew]) => ({ id, year, isNew }));
const newPapers = new Set(papers.filter((paper) => paper.isNew).map((paper) => paper.id));
// A fact's `sentences` has these numbers for each sentence that states it.
const [PAPER, SECTION, ORGANISM, SITE, BACKGROUND, TEXT, STRIDE] = [0, 1, 2, 3, 4, 5, 6];

const facts = index.facts.map((fields, place) => {
  const [source, target] = [genes[fields[0]], genes[fields[1]]];
  return {
    place,
    source,
    target,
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
const genesByKey = new Map(genes.map((gene) => [gene.key, gene]));
const keyOf = (fact) => `${fact.source.key} ${fact.relation} ${fact.target.key}`;
function factWithKey(key) {
  const [source, relation, target] = key.split(" ");
  const isIt = (fact) => fact.target.key === target && fact.source.key === source && fact.relation === relation;
  return genesByKey.get(source)?.facts.find(isIt);
}

const wording = (fact) => `${fact.source.name} ${fact.relation} ${fact.target.name}`;
const isPmid = (id) => /^[1-9]\d{0,8}$/.test(id);

const column = (fact, offset) => fact.sentences.filter((_, at) => at % STRIDE === offset);
const papersOf = (fact) => [...new Set(column(fact, PAPER))].map((number) => papers[number]);

function unpack(pack) {
  const text = atob(pack.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// A long list in packs, each of which is opened when it is first asked for.
function packedList(selector, size) {
  const packs = document.querySelectorAll(selector);
  const opened = [];
  const open = (number) => (opened[number] ??= unpack(packs[number]));
  return {
    at: async (place) => (await open(Math.floor(place / size)))[place % size],
    async *[Symbol.asyncIterator]() {
      for (const number of packs.keys()) yield open(number);
    },
  };
}

const packedDetails = packedList(".pack", index.factsPerPack);
const texts = packedList(".texts", index.sentencesPerPack);

async function detailsOf(fact) {
  const own = await packedDetails.at(fact.place);
  for (const paper of [...own.stated, ...own.denying, ...own.opposing]) {
    for (const sentence of paper.sentences) sentence.text ??= await texts.at(sentence.number);
  }
  return own;
}

