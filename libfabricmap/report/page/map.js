// Draws the map. The squares of a switch are joined into few paths, which keeps it quick.

const MAX_DRAWN_LINKS = 12000;

const map = { panels: [], zoom: 0, layout: null, highlights: null };

const boxOf = (node) => map.layout.boxes.get(node);

function linkPath(a, b) {
  const [upper, lower] = [a, b].map(boxOf).sort((p, q) => p.top - q.top);
  if (upper.top !== lower.top) return `M${upper.x} ${upper.bottom}L${lower.x} ${lower.top}`;
  const { rise, width } = upper.zoom;
  const reach = Math.abs(upper.x - lower.x) / upper.frame.width;
  const peak = upper.top - rise * (0.3 + reach);
  const spread = a === b ? width / 3 : 0;
  return `M${upper.x - spread} ${upper.top}C${upper.x - spread} ${peak} ` +
    `${lower.x + spread} ${peak} ${lower.x + spread} ${lower.top}`;
}

const areDrawn = (ends) => ends.every(({ node }) => map.layout.boxes.has(node));

// A cable is its two ends, each of which has a node. Parallel ones are drawn once.
const cablePaths = (cables) =>
  [...new Set(cables.filter(areDrawn).map(([a, b]) => linkPath(a.node, b.node)))];

// Whether a cable can be drawn without passing behind other switches.
function isTidy(ends) {
  const [a, b] = ends.map(({ node }) => boxOf(node).frame);
  return !a.wrapped && !b.wrapped && (a === b || map.layout.flat);
}

// Untidy cables would hide the map, so they appear only for a selection, or for one of few faults.
function drawFaults(cables, kind) {
  const shown = cables
    .filter(({ ends, mark }) => mark && areDrawn(ends) && (!isFaint(mark) || isTidy(ends)))
    .sort((a, b) => a.mark - b.mark);
  const styleOf = ({ ends, mark }) => `${kind} ${MARKS[mark]} ${isTidy(ends) ? "" : "far"}`;
  return [...groupBy(shown, styleOf)].map(([style, alike]) =>
    svg("path", { class: style, d: cablePaths(alike.map(({ ends }) => ends)).join("") }));
}

function drawLinks() {
  const links = [...map.layout.boxes.keys()].flatMap(linkedPorts)
    .map((port) => ({ ends: [port, port.peer], mark: Math.min(port.mark, port.peer.mark) }));
  const tidy = cablePaths(links.map(({ ends }) => ends).filter(areDrawn).filter(isTidy));
  const opacity = Math.max(0.12, Math.min(0.7, 6 / Math.sqrt(tidy.length)));
  return svg("g", { class: "links" },
    svg("g", { "stroke-opacity": opacity },
      tidy.length > MAX_DRAWN_LINKS ? null : tidy.map((d) => svg("path", { d }))),
    drawFaults(links, "fault"), drawFaults(absentCables, "missing"));
}

function squaresOf(node) {
  const { x, bottom, zoom } = boxOf(node);
  const ports = foldedPorts(node);
  const { columns } = portGrid(ports.length, zoom);
  const size = zoom.dot * 0.75;
  const left = x - ((columns - 1) * zoom.dot + size) / 2;
  return ports.map((port, index) => ({
    port,
    size,
    x: left + (index % columns) * zoom.dot,
    y: bottom + (Math.floor(index / columns) + 0.5) * zoom.dot,
  }));
}

// A fault at an adapter's other port says nothing about this link.
function squareStyle({ port: { mark, peer } }) {
  if (!peer) return `hollow ${MARKS[mark]}`;
  return `hosts ${MARKS[Math.max(mark, peer.mark, peer.node.ownMark)]}`;
}

const squarePath = ({ x, y, size }) => `M${x} ${y}h${size}v${size}h${-size}z`;

function shorten(text, room) {
  const letters = [...text];
  const fits = Math.round((room - LABEL_MARGIN) / LETTER_WIDTH);
  if (letters.length <= fits) return text;
  // Names mostly differ at their ends.
  const head = Math.floor(fits / 3);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - fits).join("")}`;
}

function nodeLabel(node) {
  const { x, top, zoom } = boxOf(node);
  const upright = zoom.label === "upright";
  const transform = `translate(${x} ${top + zoom.height / 2}) rotate(${upright ? -90 : 0})`;
  if (zoom.label) {
    return svg("text", { transform }, shorten(node.shortName, upright ? zoom.height : zoom.width));
  }
  return node.rank > 1 && !isFaint(node.mark) ? svg("text", { transform, class: "mark" }, "!") : null;
}

function nodeRect(node, margin = 0) {
  const { x, top, zoom } = boxOf(node);
  return {
    x: x - zoom.width / 2 - margin,
    y: top - margin,
    width: zoom.width + 2 * margin,
    height: zoom.height + 2 * margin,
    rx: Math.min(zoom.width / 5, 5) + margin / 2,
  };
}

function portUnderPointer(node, event) {
  const origin = byId("map").getBoundingClientRect();
  const within = (offset) => offset >= 0 && offset < boxOf(node).zoom.dot;
  return squaresOf(node).find(({ x, y }) =>
    within(event.clientX - origin.x - x) && within(event.clientY - origin.y - y))?.port;
}

function drawNode(node) {
  const title = svg("title", {}, node.label);
  const click = (event) => {
    event.stopPropagation();
    select(node, portUnderPointer(node, event));
  };
  const pointermove = (event) => {
    const port = portUnderPointer(node, event);
    title.textContent = port ? `port ${portName(port)}: ${farEndText(port)}` : node.label;
  };
  const kind = isAbsent(node) ? "absent" : `tier${node.tier}`;
  const size = boxOf(node).zoom.label ? "named" : "small";
  return svg("g", { class: "node", click, pointermove }, title,
    svg("g", { class: `box ${size} ${kind} ${MARKS[node.mark]}` },
      svg("rect", nodeRect(node)), nodeLabel(node)),
    [...groupBy(squaresOf(node), squareStyle)].map(([style, squares]) =>
      svg("path", { class: style, d: squares.map(squarePath).join("") })));
}

function drawFrame({ x, y, width, height }) {
  return svg("rect", { class: "panel", x, y, width, height, rx: 8 });
}

function drawTitle({ panel, zoom, x, y, width }) {
  const hint = panel.isTop && !map.layout.flat ? " · click one to see its links" : "";
  const room = width - PANEL.padding;
  const full = panel.title + hint;
  const counts = shorten(full, room) === full ? full : full.replace(/ · [^·]*$/, "");
  const text = zoom.label || !panel.range ? counts : panel.range;
  return svg("text", { class: "title", x: x + PANEL.padding, y: y + 17 },
    shorten(text, room), svg("title", {}, panel.title));
}

function drawMap() {
  map.layout = layOut(map.panels, byId("canvas").clientWidth, ZOOMS[map.zoom]);
  map.highlights = { cables: svg("g"), nodes: svg("g") };
  const { width, height, frames, boxes } = map.layout;
  fill(byId("map"), { width, height }, []);
  setChildren(byId("map"), frames.map(drawFrame), map.highlights.cables, drawLinks(),
    frames.map(drawTitle), [...boxes.keys()].map(drawNode), map.highlights.nodes);
  byId("smaller").disabled = map.zoom === 0;
  byId("larger").disabled = map.zoom === ZOOMS.length - 1;
}
