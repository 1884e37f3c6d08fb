// Draws the map. The hosts of a switch are joined into one path, which keeps it quick.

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

const isDrawnLink = (port) =>
  port.peer && map.layout.boxes.has(port.node) && map.layout.boxes.has(port.peer.node);

// Parallel links are drawn once.
const linkPaths = (ports) =>
  [...new Set(ports.filter(isDrawnLink).map((port) => linkPath(port.node, port.peer.node)))];

// Whether a link can be drawn without passing behind other switches.
function isTidy({ node, peer }) {
  const [a, b] = [node, peer.node].map((end) => boxOf(end).frame);
  return !a.wrapped && !b.wrapped && (a === b || map.layout.flat);
}

function faultStyle(port) {
  const rank = Math.min(port.rank, port.peer.rank);
  return rank ? `fault ${SEVERITIES[rank]} ${isTidy(port) ? "" : "far"}` : "";
}

// Untidy links would hide the map, so they appear only for a fault or a selection.
function drawLinks() {
  const ports = [...map.layout.boxes.keys()].flatMap(linkedPorts).filter(isDrawnLink);
  const tidy = linkPaths(ports.filter(isTidy));
  const opacity = Math.max(0.12, Math.min(0.7, 6 / Math.sqrt(tidy.length)));
  const faults = groupBy(ports.filter(faultStyle).sort((a, b) => a.rank - b.rank), faultStyle);
  return svg("g", { class: "links" },
    svg("g", { "stroke-opacity": opacity },
      tidy.length > MAX_DRAWN_LINKS ? null : tidy.map((d) => svg("path", { d }))),
    [...faults].map(([style, ends]) => svg("path", { class: style, d: linkPaths(ends).join("") })));
}

// The squares under a switch: one for each port that leads to a host.
function hostSquares(node) {
  const { x, bottom, zoom } = boxOf(node);
  const ports = foldedHosts(node);
  const { columns } = hostGrid(ports.length, zoom);
  const size = zoom.dot * 0.75;
  const left = x - ((columns - 1) * zoom.dot + size) / 2;
  return ports.map((port, index) => ({
    port,
    size,
    x: left + (index % columns) * zoom.dot,
    y: bottom + (Math.floor(index / columns) + 0.5) * zoom.dot,
  }));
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
  return node.rank > 1 ? svg("text", { transform, class: "mark" }, "!") : null;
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

function hostUnderPointer(node, event) {
  const origin = byId("map").getBoundingClientRect();
  const within = (offset) => offset >= 0 && offset < boxOf(node).zoom.dot;
  return hostSquares(node).find(({ x, y }) =>
    within(event.clientX - origin.x - x) && within(event.clientY - origin.y - y))?.port;
}

function drawNode(node) {
  const title = svg("title", {}, node.name);
  const click = (event) => {
    event.stopPropagation();
    select(node, hostUnderPointer(node, event));
  };
  const pointermove = (event) => {
    title.textContent = (hostUnderPointer(node, event)?.peer.node ?? node).name;
  };
  const hosts = groupBy(hostSquares(node), ({ port }) => port.peer.node.rank);
  const kind = node.type === "absent" ? "absent" : `tier${node.tier}`;
  const size = boxOf(node).zoom.label ? "named" : "small";
  return svg("g", { class: "node", click, pointermove }, title,
    svg("g", { class: `box ${size} ${kind} ${SEVERITIES[node.rank]}` },
      svg("rect", nodeRect(node)), nodeLabel(node)),
    [...hosts].map(([rank, squares]) =>
      svg("path", { class: `hosts ${SEVERITIES[rank]}`, d: squares.map(squarePath).join("") })));
}

function drawFrame({ x, y, width, height }) {
  return svg("rect", { class: "panel", x, y, width, height, rx: 8 });
}

function drawTitle({ panel, zoom, x, y, width }) {
  const hint = panel.isTop && !map.layout.flat ? " · click one to see its links" : "";
  const text = zoom.label || !panel.range ? panel.title + hint : panel.range;
  return svg("text", { class: "title", x: x + PANEL.padding, y: y + 17 },
    shorten(text, width - PANEL.padding), svg("title", {}, panel.title));
}

function drawMap() {
  map.layout = layOut(map.panels, byId("canvas").clientWidth, ZOOMS[map.zoom]);
  map.highlights = { links: svg("path", { class: "chosen-links" }), nodes: svg("g") };
  const { width, height, frames, boxes } = map.layout;
  fill(byId("map"), { width, height }, []);
  setChildren(byId("map"), frames.map(drawFrame), map.highlights.links, drawLinks(),
    frames.map(drawTitle), [...boxes.keys()].map(drawNode), map.highlights.nodes);
  byId("smaller").disabled = map.zoom === 0;
  byId("larger").disabled = map.zoom === ZOOMS.length - 1;
}

// Rings the given nodes, and draws the links of the given ports.
function highlight(chosen, ports) {
  const { boxes } = map.layout;
  const wanted = new Set(chosen);
  const hidden = [...wanted].filter((node) => !boxes.has(node));
  const holders = new Set(hidden.flatMap(switchPorts).map((port) => port.peer.node));
  const squares = [...holders].flatMap(hostSquares)
    .filter(({ port }) => wanted.has(port.peer.node));
  setChildren(map.highlights.nodes,
    [...wanted].filter((node) => boxes.has(node))
      .map((node) => svg("rect", { class: "chosen", ...nodeRect(node, 2.5) })),
    squares.map(({ x, y, size }) =>
      svg("circle", { class: "chosen", cx: x + size / 2, cy: y + size / 2, r: size * 0.7 + 3 })));
  map.highlights.links.setAttribute("d", linkPaths(ports).join(""));
}
