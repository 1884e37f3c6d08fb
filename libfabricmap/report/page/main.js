// The verdict, and what ties the table, the map and the inspector together.

const MAX_HIGHLIGHTS = 2000;

// Null, a node, a finding, or an array of nodes that a search found.
let selection = null;

function highlightSelection() {
  if (!selection) {
    highlight([], []);
  } else if (Array.isArray(selection)) {
    highlight(selection.slice(0, MAX_HIGHLIGHTS), []);
  } else if (selection.places) {
    const { places } = selection;
    highlight(places.map(({ node }) => node), places.map(({ port }) => port).filter(Boolean));
  } else {
    highlight([selection], linkedPorts(selection));
  }
}

function select(target, port = null) {
  selection = target;
  byId("inspector").scrollTop = 0;
  if (!target) {
    inspectOverview();
  } else if (Array.isArray(target)) {
    inspectList(counted(target.length, "match", "matches"), target,
      target.length ? "Enter opens the first." : "Try a part of a name or GUID, or a LID.");
  } else if (target.places) {
    inspectFinding(target);
  } else {
    inspectNode(target, port);
  }
  highlightSelection();
}

function revealSelection() {
  (map.highlights.nodes.firstChild ?? byId("inspector")).scrollIntoView({ block: "nearest" });
}

function search(openFirst) {
  const query = byId("search").value;
  if (!query.trim()) {
    select(null);
    return;
  }
  const found = findNodes(query);
  select(found.length === 1 || (openFirst && found.length) ? found[0] : found);
  if (openFirst) revealSelection();
}

function redraw(zoom = map.zoom) {
  map.zoom = zoom;
  drawMap();
  highlightSelection();
}

function startMap() {
  byId("fabric").hidden = false;
  map.panels = makePanels();
  redraw(bestZoom(map.panels, byId("canvas").clientWidth));
  select(null);
  byId("smaller").addEventListener("click", () => redraw(map.zoom - 1));
  byId("larger").addEventListener("click", () => redraw(map.zoom + 1));
  byId("map").addEventListener("click", () => select(null));
  byId("search").addEventListener("input", () => search(false));
  byId("search").addEventListener("keydown", (event) => event.key === "Enter" && search(true));
  addEventListener("resize", () => byId("canvas").clientWidth !== map.layout.width && redraw());
}

function drawBanner() {
  const worst = largest(report.findings.map((finding) => finding.rank));
  const trouble = Math.max(worst, report.complete ? 0 : SEVERITIES.indexOf("warning"));
  const time = report.time && new Date(report.time / 1000).toISOString().slice(0, 19);
  document.title = `${report.verdict} – ${report.title}`;
  byId("banner").className = trouble > 1 ? SEVERITIES[trouble] : "pass";
  byId("verdict").textContent = report.verdict;
  byId("source").textContent =
    [report.title, time && `read ${time.replace("T", " ")} UTC`, `version ${report.version}`]
      .filter(Boolean).join(" · ");
  if (!hasFabric) return;
  const totals = {
    Switches: switches.length,
    Adapters: nodes.filter((node) => node.type === "adapter").length,
    Links: nodes.flatMap(linkedPorts).filter(({ node, peer }) =>
      !isAggregation(node) && !isAggregation(peer.node)).length / 2,
  };
  setChildren(byId("totals"), Object.entries(totals).map(([name, count]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, formatNumber(count)))));
}

function drawLimits() {
  const details = (title, lines, attributes) => lines.length
    ? html("details", attributes,
      html("summary", {}, `${title} (${formatNumber(lines.length)})`),
      cappedList(lines, (line) => line))
    : null;
  const skipped = report.skipped.map(({ rule, reason }) => `${rule}: ${reason}`);
  setChildren(byId("limits"),
    details("Could not read", report.unread, { class: "card warning", open: "" }),
    details("Not checked", skipped, { class: "card" }));
}

drawBanner();
drawLimits();
if (report.findings.length) startFindings();
if (hasFabric) startMap();
