// The list, the filters and the text. Users' text only ever goes in through text nodes.
const ROWS_AT_ONCE = 200;
const MOST_EDGES = 40;
const TEXT_AROUND = 20000;

const byId = (id) => document.getElementById(id);
const documents = JSON.parse(byId("documents").textContent);
const everything = documents.flatMap((source) =>
  source.triples.map((triple) => Object.assign(triple, { source })));
let matching = [], listed = 0, drawn = [], edges = [], selected = null;

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function showText(source, triple) {
  // Offsets count characters, and a JavaScript string counts an emoji twice.
  const letters = (source.letters ??= Array.from(source.text));
  const marks = Object.entries(triple?.offsets ?? {})
    .flatMap(([slot, pairs]) => pairs.map(([start, end]) => ({ slot, start, end })))
    .sort((a, b) => a.start - b.start);
  let at = Math.max(0, (marks[0]?.start ?? 0) - TEXT_AROUND);
  const pieces = at ? ["… "] : [];
  for (const { slot, start, end } of marks) {
    if (end <= at) continue;
    pieces.push(letters.slice(at, start).join(""));
    pieces.push(element("mark", slot, letters.slice(Math.max(at, start), end).join("")));
    at = end;
  }
  pieces.push(letters.slice(at, at + TEXT_AROUND).join(""));
  if (at + TEXT_AROUND < letters.length) pieces.push(" …");
  byId("title").textContent = source.id;
  byId("text").replaceChildren(...pieces);
  const first = byId("text").querySelector("mark"), pane = byId("source");
  // `scrollIntoView` would also scroll a notebook round the frame.
  if (first) pane.scrollTop += first.getBoundingClientRect().top - pane.getBoundingClientRect().top - 80;
}

function showGraph() {
  const position = Math.max(0, matching.indexOf(selected));
  const start = position - (position % MOST_EDGES);
  if (!drawn.includes(selected)) {
    drawn = matching.slice(start, start + MOST_EDGES);
    edges = drawNetwork(byId("graph"), drawn, select, (name) => {
      byId("words").value = name;
      filter();
    });
    byId("shown").textContent = drawn.length < matching.length
      ? `Triples ${start + 1} to ${start + drawn.length}. Filter, or select another, to see more.` : "";
  }
  for (const edge of edges) edge.element.classList.toggle("selected", edge.triples.includes(selected));
}

function select(triple) {
  selected?.button?.setAttribute("aria-pressed", false);
  selected = triple;
  triple.button?.setAttribute("aria-pressed", true);
  showText(triple.source, triple);
  showGraph();
}

function listMore() {
  const end = Math.min(listed + ROWS_AT_ONCE, matching.length);
  for (; listed < end; listed++) {
    const triple = matching[listed];
    if (documents.length > 1 && triple.source !== matching[listed - 1]?.source) {
      byId("triples").append(element("h2", "", triple.source.id));
    }
    const slots = triple.slots.flatMap((text, index) =>
      text ? [element("mark", ["subject", "predicate", "object"][index] ?? "argument", text)] : []);
    const button = (triple.button = element("button", "triple", ...slots));
    if (triple.status !== "asserted") {
      button.append(element("em", "", [triple.status, ...triple.context].join(": ")));
    }
    button.append(element("small", "", triple.confidence.toFixed(2)));
    button.dir = "auto";
    button.onclick = () => select(triple);
    byId("triples").append(button);
  }
  byId("more").hidden = listed === matching.length;
}

function filter() {
  const least = Number(byId("confidence").value);
  const words = byId("words").value.toLowerCase().split(/\s+/);
  matching = everything.filter((triple) => {
    triple.words ??= [...triple.slots, ...triple.ends.map((end) => end[1])].join(" ").toLowerCase();
    return triple.confidence >= least && words.every((word) => triple.words.includes(word));
  });
  byId("least").value = least.toFixed(2);
  byId("count").textContent = `${matching.length} of ${everything.length} triples`;
  byId("triples").replaceChildren();
  listed = 0;
  drawn = [];
  listMore();
  if (matching.length) return select(matching[0]);
  if (documents.length) showText(selected?.source ?? documents[0], null);
  showGraph();
}

byId("words").oninput = byId("confidence").oninput = filter;
byId("more").onclick = listMore;
allowPanning(byId("graph"));
filter();
