// Draws the map. Healthy links and hosts are joined into a few paths, which keeps it quick.

const MAX_DRAWN_LINKS = 12000;
const LETTER_WIDTH = 6.4;

const map = { panels: [], zoom: 0, layout: null, highlights: null };

function linkPath(a, b) {
  const [upper, lower] = [a, b].map((node) => map.layout.boxes.get(node)).sort((p, q) => p.top - q.top);
  if (upper.top !== lower.top) return `M${upper.x} ${upper.bottom}L${lower.x} ${lower.top}`;
  const { rise, width } = map.layout.zoom;
  const reach = Math.abs(upper.x - lower.x) / upper.frame.width;
  const peak = upper.top - rise * (0.3 + reach);
  const spread = a === b ? width / 3 : 0;
  return `M${upper.x - spread} ${upper.top}C${upper.x - spread} ${peak} ` +
    `${lower.x + spread} ${peak} ${lower.x + spread} ${lower.top}`;
}

const isDrawnLink = (port) =>
  port.peer && map.layout.boxes.has(port.node) && map.layout.boxes.has(port.peer.node);

// Parallel links are drawn once.
const linksPath = (ports) =>
  [...new Set(ports.filter(isDrawnLink).map((port) => linkPath(port.node, port.peer.node)))];

// Links across a wrapped map would hide it, so those appear only on a fault or a selection.
function isTidy({ node, peer }) {
  const [a, b] = [node, peer.node].map((end) => map.layout.boxes.get(end).frame);
  return !a.wrapped && !b.wrapped && (a === b || map.layout.flat);
}

function drawLinks() {
  const ports = [...map.layout.boxes.keys()].flatMap(linkedPorts).filter(isDrawnLink);
  const healthy = linksPath(ports.filter(isTidy));
  const opacity = Math.max(0.1, Math.min(0.6, 6 / Math.sqrt(healthy.length)));
  const faulty = groupBy(ports, (port) => Math.min(port.rank, port.peer.rank));
  return svg("g", { class: "links" },
    healthy.length > MAX_DRAWN_LINKS
      ? null
      : healthy.map((d) => svg("path", { d, "stroke-opacity": opacity })),
    [1, 2, 3].filter((rank) => faulty.has(rank)).map((rank) =>
      svg("path", { class: `fault ${SEVERITIES[rank]}`, d: linksPath(faulty.get(rank)).join("") })));
}

// The squares under a switch: one for each port that leads to a host.
function hostSquares(node) {
  const { zoom, boxes } = map.layout;
  const ports = foldedHosts(node);
  const { columns } = hostGrid(ports.length, zoom);
  const size = zoom.dot * 0.75;
  const left = boxes.get(node).x - ((columns - 1) * zoom.dot + size) / 2;
  return ports.map((port, index) => ({
    port,
    size,
    x: left + (index % columns) * zoom.dot,
    y: boxes.get(node).bottom + (Math.floor(index / columns) + 0.5) * zoom.dot,
  }));
}

const squarePath = ({ x, y, size }) => `M${x} ${y}h${size}v${size}h${-size}z`;

function shorten(text, room) {
  const letters = [...text];
  const fits = Math.floor(room / LETTER_WIDTH);
  if (letters.length <= fits) return text;
  // Names mostly differ at their ends.
  const head = Math.floor(fits / 3);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - fits).join("")}`;
}

function nodeLabel(node) {
  const { zoom, boxes } = map.layout;
  const { x, top } = boxes.get(node);
  const upright = zoom.label === "upright";
  const transform = `translate(${x} ${top + zoom.height / 2}) rotate(${upright ? -90 : 0})`;
  if (zoom.label) {
    return svg("text", { transform }, shorten(node.shortName, (upright ? zoom.height : zoom.width) - 6));
  }
  return node.rank > 1 ? svg("text", { transform, class: "mark" }, "!") : null;
}

function nodeRect(node, margin = 0) {
  const { zoom, boxes } = map.layout;
  const { x, top } = boxes.get(node);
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
  const within = (offset) => offset >= 0 && offset < map.layout.zoom.dot;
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
  return svg("g", { class: "node", click, pointermove }, title,
    svg("g", { class: `box ${kind} ${SEVERITIES[node.rank]}` },
      svg("rect", nodeRect(node)), nodeLabel(node)),
    [...hosts].map(([rank, squares]) =>
      svg("path", { class: `hosts ${SEVERITIES[rank]}`, d: squares.map(squarePath).join("") })));
}

function drawFrame({ x, y, width, height }) {
  return svg("rect", { class: "panel", x, y, width, height, rx: 8 });
}

function drawTitle({ title, x, y, width }) {
  const parts = title.split(" · ");
  while (parts.length > 1 && parts.join(" · ").length * LETTER_WIDTH > width) parts.pop();
  return svg("text", { class: "title", x: x + PANEL.padding, y: y + 17 }, parts.join(" · "));
}

function drawMap() {
  map.layout = layOut(map.panels, byId("canvas").clientWidth, ZOOMS[map.zoom]);
  map.highlights = { links: svg("path", { class: "chosen-links" }), nodes: svg("g") };
  const { width, height, frames, boxes } = map.layout;
  fill(byId("map"), { width, height }, []);
  setChildren(byId("map"), frames.map(drawFrame), drawLinks(), map.highlights.links,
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
  const squares = [...holders].flatMap(hostSquares).filter(({ port }) => wanted.has(port.peer.node));
  setChildren(map.highlights.nodes,
    [...wanted].filter((node) => boxes.has(node))
      .map((node) => svg("rect", { class: "chosen", ...nodeRect(node, 2.5) })),
    squares.map(({ x, y, size }) =>
      svg("circle", { class: "chosen", cx: x + size / 2, cy: y + size / 2, r: size * 0.7 + 3 })));
  map.highlights.links.setAttribute("d", linksPath(ports).join(""));
}
