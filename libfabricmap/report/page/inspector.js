// The panel beside the map: a node or host with its ports, a finding with its places, or a list.

function kindOf(node) {
  if (isAbsent(node)) return "not in the fabric";
  if (node.adapters) {
    const { length } = node.adapters;
    const present = length - node.adapters.filter(isAbsent).length;
    return `host with ${present < length ? `${present} of ` : ""}${length} adapters`;
  }
  return isSwitch(node) ? tierNames(node.tier)[0] : node.type ?? "node";
}

const placeEntry = ({ node, port, reason }) => [
  html("span", { class: `dot ${SEVERITIES[(port ?? node).rank]}` }),
  placeLink({ node, port }),
  html("span", { class: "muted aside" }, reason ?? kindOf(node)),
];

const findingNote = (finding) =>
  html("div", { class: `note ${SEVERITIES[finding.rank]}` },
    html("div", { class: "code" }, linkTo(`${finding.number}. ${finding.code}`, finding)),
    finding.message, html("div", { class: "muted" }, finding.advice));

const findingNotes = (findings) => listOf(findings, findingNote, "notes");

function inspect(kind, title, ...parts) {
  setChildren(byId("inspector"),
    html("hgroup", {}, html("p", { class: "muted" }, kind), html("h2", {}, title)), ...parts);
}

function nodeFacts(node) {
  const facts = [["GUID", node.guid]];
  for (const [number, lid, guid, lmc] of node.addresses) {
    const prefix = node.addresses.length > 1 ? `Port ${number} ` : "";
    const lids = lid && (lmc ? `${lid} to ${lid + 2 ** lmc - 1}` : `${lid}`);
    facts.push([`${prefix}LID`, lids], [`${prefix || "Port "}GUID`, guid]);
  }
  return html("dl", { class: "facts code" }, definitions(facts.filter(([, value]) => value)));
}

function adapterTable(host, chosen) {
  const nameOf = (port) => placeLabel(placeOf(port)).replace(`${host.name} `, "");
  return portTable("Adapter", host.adapters.flatMap(allPorts), nameOf,
    (port) => port === chosen || (port.node === chosen && !isIdle(port)));
}

function inspectHost(host) {
  inspect(kindOf(host), host.name, adapterTable(host, null), findingNotes(host.findings));
}

function inspectNode(node, port) {
  const shown = port ?? (node.portCount === 1 ? portOf(node, 1) : null);
  const shortName = ({ number, panel }) => `${number}${panel ? ` (${panel})` : ""}`;
  const kind = node.owner ? [linkTo(node.host, node.owner), ` · ${kindOf(node)}`] : kindOf(node);
  inspect(kind, node.label,
    nodeFacts(node),
    isSwitch(node) ? frontPanel(node, port) : null,
    shown ? linkCard(shown) : null,
    findingNotes(node.findings.filter((finding) => !shown?.findings.includes(finding))),
    node.owner ? adapterTable(node.owner, port ?? node) : null,
    node.owner || node.portCount === 1
      ? null
      : portTable("Port", allPorts(node), shortName, (each) => each === port));
}

function inspectFinding(finding) {
  const [first, second, third] = finding.places;
  const isOneLink = first?.port && !third && (!second || second.port === first.port.peer);
  inspect(`${severityName(finding)} ${finding.number}`, finding.code,
    html("div", { class: `note ${SEVERITIES[finding.rank]}` },
      finding.message, html("div", { class: "muted" }, finding.advice)),
    listOf(finding.places, placeEntry),
    isOneLink ? physicalTable(first.port) : null);
}

function inspectMatches(matches) {
  inspect(matches.length ? "Enter opens the first" : "Try a part of a name or GUID, or a LID",
    counted(matches.length, "match", "matches"), listOf(matches, placeEntry));
}

function inspectOverview() {
  const faulty = allNodes.filter((node) => node.rank > 1)
    .sort((a, b) => b.mark - a.mark || b.tier - a.tier || byName(a, b));
  inspect("Click a switch to see its ports and all its links",
    faulty.length ? `${counted(faulty.length, "node")} to look at` : "No node is marked",
    listOf(faulty, (node) => placeEntry({ node })));
}
