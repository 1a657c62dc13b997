// Draws triples as a graph in an SVG element, which can be dragged and zoomed.
const EDGE_LENGTH = 130;

function shape(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function caption(group, text, x, y) {
  const letters = Array.from(text);
  // The end of a label says "[negated]" or "[denied]", so it is the middle that gives way.
  const end = text.match(/ \[[a-z, ]+\]$/)?.[0] ?? "";
  const fits = letters.length - end.length <= 28;
  shape(group, "title", {}, text);
  shape(group, "text", { x, y }, fits ? text : `${letters.slice(0, 26).join("")}…${end}`);
}

// Springs and repulsion, from a spiral, so that the same triples always give the same picture.
function layOut(nodes, edges, aspect) {
  nodes.forEach((node, index) => {
    node.x = 60 * Math.sqrt(index) * Math.cos(index * 2.4);
    node.y = 60 * Math.sqrt(index) * Math.sin(index * 2.4);
  });
  for (let heat = 60; heat > 0.3; heat *= 0.985) {
    for (const node of nodes) {
      node.dx = -node.x * 0.22;
      node.dy = -node.y * 0.22 * aspect;
      for (const other of nodes) {
        const x = node.x - other.x, y = node.y - other.y;
        const square = x * x / 2 + y * y + 1; // labels are wide
        const push = 2.5e5 / square ** 1.5;
        node.dx += x * push;
        node.dy += y * push;
      }
    }
    for (const { from, to } of edges) {
      const x = to.x - from.x, y = to.y - from.y;
      const pull = 1 - EDGE_LENGTH / (Math.hypot(x / 1.4, y) || 1);
      from.dx += x * pull; from.dy += y * pull;
      to.dx -= x * pull; to.dy -= y * pull;
    }
    for (const node of nodes) {
      const step = Math.min(0.5, heat / (Math.hypot(node.dx, node.dy) || 1));
      node.x += node.dx * step;
      node.y += node.dy * step;
    }
  }
}

function drawNetwork(svg, triples, onTriple, onNode) {
  const nodes = new Map(), edges = new Map(), parallel = new Map();
  for (const triple of triples) {
    const [from, to] = triple.ends.map(([id, label]) => {
      if (!nodes.has(id)) nodes.set(id, { id, label });
      return nodes.get(id);
    });
    const key = JSON.stringify([from.id, triple.label, to.id]);
    if (!edges.has(key)) edges.set(key, { from, to, triples: [] });
    edges.get(key).triples.push(triple);
  }
  layOut([...nodes.values()], [...edges.values()], svg.clientWidth / (svg.clientHeight || 1) || 1);

  svg.replaceChildren();
  const arrow = shape(svg, "marker", {
    id: "arrow", viewBox: "0 0 10 10", refX: 16, refY: 5, orient: "auto",
    markerUnits: "userSpaceOnUse", markerWidth: 9, markerHeight: 9,
  });
  shape(arrow, "path", { d: "M0 0L10 5L0 10z" });
  for (const edge of edges.values()) {
    const { from, to, triples: [first] } = edge;
    const pair = JSON.stringify([from.id, to.id].sort());
    const bend = parallel.get(pair) ?? 0;
    parallel.set(pair, bend + 1);
    const x = (from.x + to.x) / 2, y = (from.y + to.y) / 2 + 16 * bend * (bend % 2 ? 1 : -0.5);
    edge.element = shape(svg, "g", { class: first.plain ? "edge" : "edge marked" });
    const control = `${x} ${2 * y - (from.y + to.y) / 2}`;
    shape(edge.element, "path", { d: `M${from.x} ${from.y}Q${control} ${to.x} ${to.y}` });
    caption(edge.element, first.label, x, y + 4);
    edge.element.onclick = () => onTriple(first);
  }
  for (const node of nodes.values()) {
    const group = shape(svg, "g", { class: "node" });
    shape(group, "circle", { cx: node.x, cy: node.y, r: node.label ? 5 : 2 });
    caption(group, node.label, node.x, node.y - 10);
    group.onclick = () => onNode(node.label);
  }
  const box = svg.getBBox();
  const width = Math.max(box.width + 30, svg.clientWidth / 1.3);
  const height = box.height + 30;
  svg.setAttribute("viewBox", [box.x + (box.width - width) / 2, box.y - 15, width, height]);
  return [...edges.values()];
}

function allowPanning(svg) {
  svg.onpointermove = (event) => {
    if (!event.buttons) return;
    const view = svg.viewBox.baseVal, scale = svg.getScreenCTM().a;
    view.x -= event.movementX / scale;
    view.y -= event.movementY / scale;
  };
  svg.onwheel = (event) => {
    event.preventDefault();
    const view = svg.viewBox.baseVal, factor = event.deltaY > 0 ? 1.15 : 1 / 1.15;
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    view.x = at.x + (view.x - at.x) * factor;
    view.y = at.y + (view.y - at.y) * factor;
    view.width *= factor;
    view.height *= factor;
  };
}
