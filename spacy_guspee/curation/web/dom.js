// The page's scripts are joined into one module, in the order of SCRIPTS in page.py.
const byId = (id) => document.getElementById(id);
const count = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const collator = new Intl.Collator("en", { numeric: true });
const SIGN_NAMES = { 1: "positive", 0: "unsigned", "-1": "negative" };

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, label, action) {
  const node = element("button", className, label);
  node.addEventListener("click", action);
  return node;
}

function link(label, href) {
  return Object.assign(element("a", "", label), { href, target: "_blank", rel: "noreferrer" });
}

const badge = (word) => element("span", `badge ${word.replace(" ", "-")}`, word);

let toastTimer;
function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 4000);
}

// As in facts.tsv: no quoting, and no cell that a spreadsheet would run as a formula.
function tsvCell(value) {
  const text = String(value ?? "").replace(/[\x00-\x1f\x7f-\x9f\u2028\u2029]/g, " ");
  return /^\s*[=+\-@"#＝＋－＠]/.test(text) ? `'${text}` : text;
}

function download(name, rows) {
  const lines = rows.map((cells) => `${cells.map(tsvCell).join("\t")}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/tab-separated-values" }));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

