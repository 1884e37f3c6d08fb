// Shows the selection on the map: rings round its places, and its cables.

const MAX_RINGS = 300;
const MAX_CHOSEN_CABLES = 1000; // more would only be a haze
const TAG_MARGIN = 8;

const cableAt = (port) => (port.peer ? [[port, port.peer]] : []);
const absentCableAt = (port) => (port.wanted ? [[port, port.wanted]] : []);

// The switch ports whose squares stand for a place.
function portsWithSquares({ node, port }) {
  if (isSwitch(node)) return port ? [port] : [];
  const ports = port ? [port] : linkedPorts(node);
  return ports.map(({ peer }) => peer).filter((peer) => peer && isSwitch(peer.node));
}

function drawRings(places) {
  const boxes = new Set(places.map(({ node }) => node).filter(boxOf));
  const ports = new Set(places.flatMap(portsWithSquares));
  const squares = [...new Set([...ports].map(({ node }) => node))].flatMap(squaresOf)
    .filter(({ port }) => ports.has(port));
  const shownSquares = boxes.size + squares.length > MAX_RINGS && boxes.size ? [] : squares;
  const style = boxes.size + shownSquares.length > MAX_RINGS ? "chosen many" : "chosen";
  return [
    ...[...boxes].map((node) => svg("rect", { class: style, ...nodeRect(node, 2.5) })),
    ...shownSquares.map(({ x, y, size }) =>
      svg("circle", { class: style, cx: x + size / 2, cy: y + size / 2, r: size * 0.7 + 3 })),
  ];
}

// Names the switch and the port, which a small zoom has no room for.
function drawTag(place) {
  const shown = boxOf(place.node) ? place : portsWithSquares(place).map(placeOf)[0];
  if (!shown || (boxOf(shown.node).zoom.label && !shown.port)) return null;
  const { x, top } = boxOf(shown.node);
  const text = shorten(placeLabel(shown), map.layout.width);
  const half = (text.length * LETTER_WIDTH + TAG_MARGIN) / 2;
  const middle = Math.min(Math.max(x, half), map.layout.width - half);
  return svg("g", { class: "tag", transform: `translate(${middle} ${top - TAG_MARGIN})` },
    svg("rect", { x: -half, y: -11, width: 2 * half, height: 15, rx: 3 }), svg("text", {}, text));
}

function drawChosenCables(cables, style) {
  const paths = cablePaths(cables);
  const opacity = Math.max(0.15, Math.min(1, 10 / Math.sqrt(paths.length)));
  const d = paths.length > MAX_CHOSEN_CABLES ? "" : paths.join("");
  return svg("path", { class: style, d, "stroke-opacity": opacity });
}

// Rings the places, and draws the cables of the ports. The first place may get a tag.
function highlight(places, ports, isTagged = false) {
  setChildren(map.highlights.nodes, drawRings(places), isTagged ? drawTag(places[0]) : null);
  setChildren(map.highlights.cables, drawChosenCables(ports.flatMap(cableAt), "chosen-links"),
    drawChosenCables(ports.flatMap(absentCableAt), "chosen-links dashed"));
}
