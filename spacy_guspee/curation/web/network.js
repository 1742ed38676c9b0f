// A gene's best neighbours, drawn around it.
const NEIGHBOURS = 12;
const [WIDTH, HEIGHT, RADIUS_X, RADIUS_Y] = [440, 270, 165, 115];
const [NODE_HEIGHT, LETTER_WIDTH, MAX_LETTERS, EDGE_GAP] = [22, 7.5, 12, 7];

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function nodeAt(gene, x, y) {
  const label = gene.name.length > MAX_LETTERS ? `${gene.name.slice(0, MAX_LETTERS - 1)}…` : gene.name;
  return { gene, label, x, y, width: label.length * LETTER_WIDTH + 14 };
}

// How far from a node's middle a line in this direction clears its box.
const clearance = (node, dx, dy) =>
  Math.min(node.width / 2 / Math.abs(dx), NODE_HEIGHT / 2 / Math.abs(dy)) + 4;

function drawEdge(fact, from, to, shift) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const point = (along, across = 0) =>
    `${from.x + dx * along - dy * (across + shift)} ${from.y + dy * along + dx * (across + shift)}`;
  const end = length - clearance(to, dx, dy);
  const heads = {
    positive: `M${point(end - 7, 4)}L${point(end)}L${point(end - 7, -4)}`,
    negative: `M${point(end, 4.5)}L${point(end, -4.5)}`,
    unsigned: `M${point(end)}L${point(end - 4, 3)}L${point(end - 8)}L${point(end - 4, -3)}Z`,
    binding: "",
  };
  const kind = edgeKind(fact);
  const d = `M${point(clearance(from, dx, dy))}L${point(end)}${heads[kind]}`;
  const title = shape("title", {}, `${wording(fact)}, score ${fact.score.toFixed(2)}`);
  const path = shape("path", { d, class: `edge ${kind}`, "stroke-width": 1 + fact.score * 1.4 }, title);
  path.addEventListener("click", () => select(fact, true));
  return path;
}

const edgeKind = (fact) => (fact.relation === "binds" ? "binding" : SIGN_NAMES[fact.sign]);

function drawNode({ gene, label, x, y, width }, query) {
  const box = { x: x - width / 2, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 11 };
  const href = `#${new URLSearchParams({ ...filtersOf(view), query })}`;
  const title = shape("title", {}, `The facts on ${query}`);
  const kind = query === gene.name ? "node middle" : "node";
  return shape("a", { href, class: kind }, title, shape("rect", box), shape("text", { x, y: y + 4 }, label));
}

function drawNetwork(gene) {
  const own = matches(gene.facts, { ...view, query: "" }).filter((fact) => fact.decision !== "rejected");
  const byNeighbour = Map.groupBy(own, (fact) => (fact.source === gene ? fact.target : fact.source));
  if (!own.length) return null;
  const shown = [...byNeighbour].slice(0, NEIGHBOURS);
  const middle = nodeAt(gene, WIDTH / 2, HEIGHT / 2);
  const svg = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` });
  shown.forEach(([neighbour, between], place) => {
    const angle = (2 * Math.PI * place) / shown.length;
    const node = nodeAt(neighbour, middle.x + RADIUS_X * Math.cos(angle), middle.y + RADIUS_Y * Math.sin(angle));
    // The best fact of each kind and direction, and of those the best three.
    const kinds = Map.groupBy(between, (fact) => edgeKind(fact) + (fact.source === gene));
    const best = [...kinds.values()].slice(0, 3).map(([first]) => first);
    best.forEach((fact, n) => {
      const shift = (n - (best.length - 1) / 2) * EDGE_GAP;
      svg.append(fact.source === gene ? drawEdge(fact, middle, node, shift) : drawEdge(fact, node, middle, -shift));
    });
    svg.append(drawNode(node, `${gene.name} ${neighbour.name}`));
  });
  svg.append(drawNode(middle, gene.name));
  const all = counted(byNeighbour.size, "neighbour");
  const legend = [["positive", "→ raises"], ["negative", "⊣ lowers"], ["unsigned", "◇ regulates"], ["binding", "┄ binds"]];
  return element(
    "figure",
    "network",
    element("h3", "", `${gene.name}: ${byNeighbour.size > NEIGHBOURS ? `the best ${NEIGHBOURS} of ` : ""}${all}`),
    svg,
    element("figcaption", "", ...legend.map(([kind, label]) => element("span", kind, label))),
  );
}

