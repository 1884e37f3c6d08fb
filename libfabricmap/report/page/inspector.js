// The panel beside the map: a node with its ports, a finding with its places, or a list of nodes.

const LISTED = 200;

function cappedList(items, draw) {
  const rest = items.length - LISTED;
  return html("ul", { class: "list" },
    items.slice(0, LISTED).map((item) => html("li", {}, draw(item))),
    rest > 0 ? html("li", { class: "muted" }, `and ${formatNumber(rest)} more`) : null);
}

function kindOf(node) {
  if (node.type === "absent") return "not in the fabric";
  return isSwitch(node) ? tierNames(node.tier)[0] : node.type ?? "node";
}

const nodeEntry = (node, port = null) => [
  html("span", { class: `dot ${SEVERITIES[node.rank]}` }),
  placeButton({ node, port }),
  html("span", { class: "muted aside" }, kindOf(node)),
];

const findingNote = (finding) =>
  html("div", { class: `note ${SEVERITIES[finding.rank]}` },
    html("div", { class: "code" }, finding.code), finding.message,
    html("div", { class: "muted" }, finding.advice));

function nodeFacts(node) {
  const facts = [["GUID", node.guid]];
  for (const [number, lid, guid] of node.addresses) {
    const prefix = node.addresses.length > 1 ? `Port ${number} ` : "";
    facts.push([`${prefix}LID`, lid], [`${prefix || "Port "}GUID`, guid]);
  }
  return html("dl", { class: "facts" }, facts
    .filter(([, value]) => value !== null)
    .flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, `${value}`)]));
}

// Every port, and any that a finding names but the node lacks.
function allPorts(node) {
  for (let number = 1; number <= node.portCount; number++) portOf(node, number);
  return node.ports.filter(Boolean);
}

function portRow(port, chosen) {
  const { peer } = port;
  return html("tr", { class: `${SEVERITIES[port.rank]} ${port === chosen ? "current" : ""}` },
    html("td", {}, portLabel(port)),
    html("td", {}, peer ? placeButton({ node: peer.node, port: peer }) : "–"),
    html("td", {}, port.rate ?? ""),
    html("td", { class: "muted" }, port.state ?? ""));
}

function frontPanel(ports) {
  return html("div", { class: "front" }, ports.map((port) => html("button", {
    type: "button",
    class: `${port.peer ? "linked" : ""} ${SEVERITIES[port.rank]}`,
    title: port.peer ? placeLabel({ node: port.peer.node, port: port.peer }) : "no link",
    click: () => select(port.node, port),
  }, `${port.number}`)));
}

function inspectNode(node, chosen) {
  const ports = allPorts(node);
  const isIdle = (port) => !port.peer && !port.rank && [null, "Polling"].includes(port.state);
  const listed = ports.filter((port) => port === chosen || !isIdle(port));
  const idle = ports.length - listed.length;
  const heads = ["Port", "Leads to", "Rate", ports.some((port) => port.state) ? "State" : ""]
    .map((title) => html("th", {}, title));
  setChildren(byId("inspector"),
    html("p", { class: "muted" }, kindOf(node)),
    html("h2", {}, node.name),
    nodeFacts(node),
    isSwitch(node) ? frontPanel(ports) : null,
    node.findings.slice(0, LISTED).map(findingNote),
    listed.length
      ? html("table", { id: "ports" }, html("thead", {}, html("tr", {}, heads)),
        html("tbody", {}, listed.map((port) => portRow(port, chosen))))
      : null,
    idle ? html("p", { class: "muted" }, `No link on ${counted(idle, "other port")}.`) : null);
  revealCurrentPort();
}

// Scrolls the panel only: scrollIntoView would move the page under the pointer.
function revealCurrentPort() {
  const panel = byId("inspector");
  const row = panel.querySelector(".current")?.getBoundingClientRect();
  const bottom = Math.min(panel.getBoundingClientRect().bottom, innerHeight);
  if (row && row.bottom > bottom) panel.scrollTop += row.bottom - bottom + row.height;
}

function inspectFinding(finding) {
  setChildren(byId("inspector"), findingNote(finding),
    cappedList(finding.places, ({ node, port }) => nodeEntry(node, port)));
}

function inspectList(title, listed, hint) {
  setChildren(byId("inspector"), html("h2", {}, title), html("p", { class: "muted" }, hint),
    cappedList(listed, nodeEntry));
}

function inspectOverview() {
  const faulty = allNodes.filter((node) => node.rank > 1)
    .sort((a, b) => b.rank - a.rank || b.tier - a.tier || byName(a, b));
  inspectList(faulty.length ? `${counted(faulty.length, "node")} to look at` : "No node is marked",
    faulty, "Click a switch to see its ports and all its links.");
}
