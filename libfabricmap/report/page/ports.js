// Ports in the inspector: a switch's front, a table of ports, and all that is known of one link.

// Every port, and any that a finding names but the node lacks.
function allPorts(node) {
  for (let number = 1; number <= node.portCount; number++) portOf(node, number);
  return node.ports.filter(Boolean);
}

function farEndText(port) {
  if (port.peer) return placeLabel(placeOf(port.peer));
  if (port.unread) return port.unread;
  return port.wanted ? `no link; should lead to ${placeLabel(port.wanted)}` : "no link";
}

function farEnd(port) {
  if (port.peer) return placeLink(placeOf(port.peer));
  if (port.unread || !port.wanted) return farEndText(port);
  return ["no link; should lead to ", placeLink(port.wanted)];
}

function frontPanel(node, chosen) {
  const styleOf = (port) => [port.peer && "linked", port.unread && "unread",
    port === chosen && "current", SEVERITIES[port.rank]].filter(Boolean).join(" ");
  return html("div", { class: "front" }, allPorts(node).map((port) => html("button", {
    type: "button",
    tabindex: -1, // the table below has the same ports
    class: styleOf(port),
    title: `port ${portName(port)}: ${farEndText(port)}`,
    click: () => select(node, port),
  }, `${port.number}`)));
}

const isIdle = (port) =>
  !port.peer && !port.rank && !port.unread && !port.wanted &&
  [null, "Polling"].includes(port.state);

// nameOf gives a port's first cell.
function portTable(heading, ports, nameOf, isCurrent) {
  const listed = ports.filter((port) => isCurrent(port) || !isIdle(port));
  const idle = ports.length - listed.length;
  const body = html("tbody");
  fillList(body, listed, (port) =>
    html("tr", { class: `${SEVERITIES[port.rank]} ${isCurrent(port) ? "current" : ""}` },
      html("td", {}, linkTo(nameOf(port), port.node, port)),
      html("td", {}, farEnd(port)),
      html("td", {}, port.rate ?? ""),
      html("td", { class: "muted" }, port.state ?? "")));
  const titles = [heading, "Leads to", "Rate", ports.some(({ state }) => state) ? "State" : ""];
  return html("div", {},
    listed.length ? html("table", { id: "ports" }, tableHead(titles), body) : null,
    idle ? html("p", { class: "muted" }, `No link on ${counted(idle, "other port")}.`) : null);
}

// The two ends side by side. A measure outside its module's limits has a "!".
function physicalTable(port) {
  const ends = [port, port.peer ?? port.wanted?.port].filter((end) => end?.physical);
  if (!ends.length) return null;
  const cell = (value) => html("td", { class: value.includes("!") ? "error" : "" },
    value.split(" ").flatMap((word) => [html("span", {}, word), " "]));
  const rows = report.physical_names
    .map((name, index) => [name, ends.map(({ physical }) => physical[index])])
    .filter(([, values]) => values.some(Boolean))
    .map(([name, values]) => html("tr", {}, html("th", { scope: "row" }, name), values.map(cell)));
  return html("table", { id: "physical" },
    tableHead(["", ...ends.map((end) => placeLabel(placeOf(end)))]), html("tbody", {}, rows));
}

function linkCard(port) {
  const facts = [["Leads to", farEnd(port)], ["Rate", port.rate], ["State", port.state]];
  const findings = new Set([...port.findings, ...port.peer?.findings ?? []]);
  return html("section", { id: "link" },
    html("h3", {}, `Port ${portName(port)}`),
    html("dl", { class: "facts" }, definitions(facts.filter(([, value]) => value))),
    findingNotes([...findings]),
    physicalTable(port));
}
