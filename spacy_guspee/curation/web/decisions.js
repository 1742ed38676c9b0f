// Decisions: those that came with the list, under the changes made in this browser.
const STORAGE = `guspee ${location.pathname}`;
const slot = (fact, document) => `${fact}\t${document}`;
const included = new Map(index.decisions.map((entry) => [slot(entry.fact, entry.document), entry]));
const stateOf = (entry) => `${entry?.decision ?? ""}\t${entry?.note ?? ""}`;
const undoable = [];
let changes = new Map();

const entryOf = (fact, document = "") =>
  changes.get(slot(keyOf(fact), document)) ?? included.get(slot(keyOf(fact), document));
const allEntries = () => [...new Map([...included, ...changes]).values()];

function judge(fact) {
  const verdicts = papersOf(fact).map((paper) => entryOf(fact, paper.id)?.decision);
  const isRejected = verdicts.every((verdict) => verdict === "rejected");
  const byPapers = verdicts.includes("accepted") ? "accepted" : isRejected ? "rejected" : "";
  fact.decision = entryOf(fact)?.decision || byPapers;
}

// A change lapses once the list holds it. After its download, a newer list overrules it too.
const isPending = (entry, listed) =>
  entry.over === listed || (!entry.isDownloaded && stateOf(entry) !== listed);

function loadDecisions() {
  const before = allEntries();
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE)) ?? [];
    changes = new Map(saved.filter(([key, entry]) => isPending(entry, stateOf(included.get(key)))));
    if (changes.size < saved.length) saveDecisions();
  } catch {
    toast("This browser keeps no decisions. Download them before you close the page.");
  }
  for (const key of new Set([...before, ...changes.values()].map((entry) => entry.fact))) {
    const fact = factWithKey(key);
    if (fact) judge(fact);
  }
}

function saveDecisions() {
  try {
    localStorage.setItem(STORAGE, JSON.stringify([...changes]));
  } catch {
    toast("This browser could not keep the decision. Download your decisions now.");
    addEventListener("beforeunload", (event) => event.preventDefault());
  }
}

function write(fact, document, { decision = "", note = "" }) {
  const key = slot(keyOf(fact), document);
  const over = stateOf(included.get(key));
  const names = { source: fact.source.name, relation: fact.relation, target: fact.target.name };
  // An empty row is kept only to take back a decision that has left this browser.
  const isKnown = included.has(key) || changes.get(key)?.isKnown;
  changes.set(key, { fact: keyOf(fact), ...names, document, decision, note, over, isKnown });
  if (!(isKnown || decision || note)) changes.delete(key);
  judge(fact);
  saveDecisions();
  showDecisions();
}

// The keystrokes of one note are undone together.
function change(fact, document, fields) {
  const before = entryOf(fact, document) ?? {};
  const last = undoable.at(-1);
  const isNote = "note" in fields;
  if (!(isNote && last?.isNote && last.fact === fact && last.document === document)) {
    undoable.push({ fact, document, before, isNote });
  }
  write(fact, document, { ...before, ...fields });
}

const subject = (fact, document) => wording(fact) + (document ? ` in ${document}` : "");

function decide(fact, document, decision) {
  toast(`${subject(fact, document)}: ${decision || "undecided"}`);
  change(fact, document, { decision });
}

async function undo() {
  const last = undoable.pop();
  if (!last) return toast("Nothing to undo");
  toast(`Undone: ${subject(last.fact, last.document)}`);
  write(last.fact, last.document, last.before);
  await select(last.fact);
  if (last.document) focusPaper(last.document);
}

function downloadDecisions() {
  const columns = ["source", "relation", "target", "decision", "document", "note"];
  const rows = allEntries().map((entry) => columns.map((name) => entry[name]));
  download("decisions.tsv", [columns, ...rows]);
  for (const entry of changes.values()) entry.isDownloaded = entry.isKnown = true;
  saveDecisions();
  showDecisions();
}

function showDecisions() {
  const waiting = [...changes.values()].filter((entry) => !entry.isDownloaded).length;
  byId("unsaved").textContent = waiting ? `${count(waiting)} new` : "";
  byId("undo").ariaDisabled = String(!undoable.length);
  markRows();
  markDetail();
}

