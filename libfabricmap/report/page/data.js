// Turns what report/html.c wrote into nodes, ports and findings that point at each other.

// A rank orders severities, and indexes these. 0 is no finding.
const SEVERITIES = ["", "info", "warning", "error"];
const LEAF = 1;
const SPINE = 2;

const report = JSON.parse(byId("data").textContent);
const hasFabric = "nodes" in report;

function makeNode({ name, guid, type, tier, ports, addresses, panel }) {
  return {
    name, guid, type, tier, addresses, panel,
    // "MF0;leaf1:MQM8700/U1" is "leaf1", and a director's chip keeps its "/L16/U2".
    shortName: name.replace(/^MF0;([^:]+):[^/]*(\/U1$)?/, "$1"),
    portCount: ports,
    ports: [], // by number, with holes where nothing is known
    findings: [],
    rank: 0,
  };
}

const nodes = (report.nodes ?? []).map(makeNode);
const absentNodes = new Map();

function portOf(node, number) {
  node.ports[number] ??= { node, number, peer: null, state: null, rate: null, rank: 0 };
  return node.ports[number];
}

function readPort([index, number, state, rate, peerIndex, peerNumber]) {
  const port = Object.assign(portOf(nodes[index], number), { state, rate });
  if (peerIndex === undefined) return;
  port.peer = Object.assign(portOf(nodes[peerIndex], peerNumber), { state, rate, peer: port });
}

// A planned or lost node.
function absentNode({ node: name, guid }) {
  const key = guid ?? name;
  if (!absentNodes.has(key)) {
    const node = makeNode({ name, guid, type: "absent", tier: 0, ports: 0, addresses: [] });
    absentNodes.set(key, node);
  }
  return absentNodes.get(key);
}

function readFinding(finding, index) {
  finding.rank = Math.max(SEVERITIES.indexOf(finding.severity), 1);
  finding.places = finding.ports.map((place, at) => {
    const node = nodes[report.places[index][at]] ?? absentNode(place);
    const port = place.port ? portOf(node, place.port) : null;
    if (node.findings.at(-1) !== finding) node.findings.push(finding);
    node.rank = Math.max(node.rank, finding.rank);
    if (port) port.rank = Math.max(port.rank, finding.rank);
    return { node, port };
  });
}

const isSwitch = (node) => node.type === "switch";
const isAggregation = (node) => node.type === "aggregation node";
const isHost = (node) => !isSwitch(node) && !isAggregation(node);
const linkedPorts = (node) => node.ports.filter((port) => port.peer);
const switchPorts = (node) => linkedPorts(node).filter((port) => isSwitch(port.peer.node));
const foldedHosts = (node) =>
  isSwitch(node) ? linkedPorts(node).filter((port) => isHost(port.peer.node)) : [];
const byName = (a, b) => compareNames(a.shortName, b.shortName);

function portLabel({ node, number }) {
  const label = node.panel?.[number - 1];
  return label ? `${number} (panel ${label})` : `${number}`;
}

const placeLabel = ({ node, port }) =>
  port && node.portCount !== 1 ? `${node.shortName} port ${portLabel(port)}` : node.shortName;

(report.ports ?? []).forEach(readPort);
report.findings.forEach(readFinding);
const switches = nodes.filter(isSwitch).sort(byName);
const allNodes = [...nodes, ...absentNodes.values()];
