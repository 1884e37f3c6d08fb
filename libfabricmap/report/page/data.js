// Turns what report/html.c wrote into nodes, ports and findings that point at each other.

// A rank orders severities, and indexes these. 0 is no finding.
const SEVERITIES = ["", "info", "warning", "error"];
// How the map marks a place, weakest first. A kind of fault that is everywhere is drawn faintly, so
// that the others still stand out.
const MARKS = ["", "info", "warning faint", "error faint", "warning", "error"];
const CROWD = 400; // places
const LEAF = 1;
const SPINE = 2;

const report = JSON.parse(byId("data").textContent);
const hasFabric = "nodes" in report;

function makeNode({ name, label = name, ports = 0, addresses = [], panels = [], ...rest }) {
  return {
    ...rest, name, label, addresses, panels,
    // "MF0;leaf1:MQM8700/U1" is "leaf1", and a director's chip keeps its "/L16/U2".
    shortName: label.replace(/^MF0;([^:]+):[^/ ]*(\/U1(?= |$))?/, "$1"),
    portCount: ports,
    ports: [], // by number, with holes where nothing is known
    findings: [],
    rank: 0,
    mark: 0,
    ownMark: 0, // from findings about the whole node
  };
}

const nodes = (report.nodes ?? []).map(makeNode);
const absentNodes = new Map();
const absentCables = [];

function portOf(node, number) {
  node.ports[number] ??= {
    node, number, panel: node.panels[number - 1], peer: null, state: null, rate: null,
    findings: [], rank: 0, mark: 0,
  };
  return node.ports[number];
}

function readPort([index, number, state, rate, peerIndex, peerNumber]) {
  const port = Object.assign(portOf(nodes[index], number), { state, rate });
  if (peerIndex === undefined) return;
  port.peer = Object.assign(portOf(nodes[peerIndex], peerNumber), { state, rate, peer: port });
}

function readUnread([index, number, words]) {
  portOf(nodes[index], number).unread = words;
}

function readPhysical([index, number, ...values]) {
  portOf(nodes[index], number).physical = values;
}

// A planned or lost node.
function absentNode({ node: name, guid }, label) {
  const key = guid ?? label;
  if (!absentNodes.has(key)) {
    const host = name.match(/^(\S+) \S+$/)?.[1];
    absentNodes.set(key, makeNode({ name, label, guid, host, type: "absent", tier: 0 }));
  }
  return absentNodes.get(key);
}

function blame(part, finding) {
  if (part.findings.at(-1) !== finding) part.findings.push(finding);
  part.rank = Math.max(part.rank, finding.rank);
  part.mark = Math.max(part.mark, finding.mark);
}

function readPlace(place, [known, number, isJoined, farIndex, farNumber], finding) {
  const node = typeof known === "number" ? nodes[known] : absentNode(place, known);
  const port = number ? portOf(node, number) : null;
  blame(node, finding);
  if (port) {
    blame(port, finding);
    port.panel ??= place.panel;
  } else {
    node.ownMark = Math.max(node.ownMark, finding.mark);
  }
  const joinedTo = nodes[farIndex] && placeOf(portOf(nodes[farIndex], farNumber));
  return { node, port, isJoined, joinedTo, location: place.location, cable: place.cable };
}

// A cable that is not there joins a place to the one before it, or to a port that is no place.
function readAbsentCables({ places, mark }) {
  places.forEach((place, at) => {
    const ends = [place.isJoined ? places[at - 1] : place.joinedTo, place];
    if (!ends[0]) return;
    ends.forEach(({ port }, side) => port && Object.assign(port, { wanted: ends[1 - side] }));
    absentCables.push({ ends, mark });
  });
}

function readFindings() {
  const isSmall = ({ ports }) => ports.length <= CROWD;
  const crowded = new Set([...groupBy(report.findings.filter(isSmall), ({ code }) => code)]
    .filter(([, alike]) => alike.flatMap(({ ports }) => ports).length > CROWD)
    .map(([code]) => code));
  report.findings.forEach((finding, index) => {
    finding.number = index + 1;
    finding.rank = Math.max(SEVERITIES.indexOf(finding.severity), 1);
    const isEverywhere = finding.rank > 1 && (!isSmall(finding) || crowded.has(finding.code));
    finding.mark = MARKS.indexOf(SEVERITIES[finding.rank] + (isEverywhere ? " faint" : ""));
    finding.places =
      finding.ports.map((place, at) => readPlace(place, report.places[index][at], finding));
    readAbsentCables(finding);
  });
}

// A host with several adapters can be selected as a whole.
function makeHost([name, adapters]) {
  const host = makeNode({ name, type: "host", adapters: adapters.sort(byName) });
  for (const adapter of adapters) adapter.owner = host;
  host.findings = [...new Set(adapters.flatMap(({ findings }) => findings))];
  host.rank = largest(adapters.map(({ rank }) => rank));
  return host;
}

const isAbsent = (node) => node.type === "absent";
const isSwitch = (node) => node.type === "switch";
const isAggregation = (node) => node.type === "aggregation node";
const isHost = (node) => !isSwitch(node) && !isAggregation(node);
const linkedPorts = (node) => node.ports.filter((port) => port.peer);
const switchPorts = (node) => linkedPorts(node).filter((port) => isSwitch(port.peer.node));
const hostLinks = (node) =>
  isSwitch(node) ? linkedPorts(node).filter((port) => isHost(port.peer.node)) : [];
const isFaint = (mark) => MARKS[mark].includes("faint");
const byName = (a, b) => compareNames(a.shortName, b.shortName);

// The ports that get a square under their switch: links to hosts, and ports that lack a far end.
const foldedPorts = (node) => isSwitch(node)
  ? node.ports.filter((port) => port.peer ? isHost(port.peer.node) : port.rank || port.unread)
  : [];

const severityName = ({ severity }) => (severity === "info" ? "note" : severity);
const portName = ({ number, panel }) => `${number}${panel ? ` (panel ${panel})` : ""}`;
const placeOf = (port) => ({ node: port.node, port });
const placeLabel = ({ node, port }) =>
  port && node.portCount !== 1 ? `${node.shortName} port ${portName(port)}` : node.shortName;

(report.ports ?? []).forEach(readPort);
(report.unread_ports ?? []).forEach(readUnread);
(report.physical ?? []).forEach(readPhysical);
readFindings();
const switches = nodes.filter(isSwitch).sort(byName);
const allNodes = [...nodes, ...absentNodes.values()];
const hosts = [...groupBy(allNodes.filter(({ host }) => host), ({ host }) => host)]
  .filter(([, adapters]) => adapters.length > 1 && !adapters.every(isAbsent)).map(makeHost);
