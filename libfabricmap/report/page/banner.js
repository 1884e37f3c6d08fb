// The verdict, what the report is about, and what it leaves out.

function drawTotals() {
  const links = nodes.flatMap(linkedPorts)
    .filter(({ node, peer }) => !isAggregation(node) && !isAggregation(peer.node)).length / 2;
  const totals = {
    Switches: switches.length,
    Adapters: nodes.filter((node) => node.type === "adapter").length,
    Links: links,
  };
  setChildren(byId("totals"),
    definitions(Object.entries(totals).map(([name, count]) => [name, formatNumber(count)])));
}

const timeText = (microseconds) =>
  `${new Date(microseconds / 1000).toISOString().slice(0, 19).replace("T", " ")} UTC`;

// A saved fabric may not say when it was read.
function aboutFacts() {
  const time = [report.read_us ? "Read" : "Report made", timeText(report.read_us || report.made_us)];
  const facts = [...groupBy([...report.about, time], ([name]) => name)];
  return facts.map(([name, pairs]) => [name, pairs.map(([, value]) => value).join(", ")]);
}

function drawBanner() {
  const worst = largest(report.findings.map((finding) => finding.rank));
  const trouble = Math.max(worst, report.complete ? 0 : SEVERITIES.indexOf("warning"));
  document.title = `${report.verdict} – ${report.title}`;
  byId("banner").className = trouble > 1 ? SEVERITIES[trouble] : "pass";
  byId("title").textContent = `${report.title} · version ${report.version}`;
  byId("verdict").textContent = report.verdict;
  byId("summary").textContent = report.summary ?? "";
  setChildren(byId("about"), definitions(aboutFacts()));
  if (hasFabric) drawTotals();
}

const limits = () => [
  { title: "Could not read", lines: report.unread, isGrave: true },
  { title: "Not checked", lines: report.skipped.map(({ rule, reason }) => `${rule}: ${reason}`) },
].filter(({ lines }) => lines.length);

function drawLimits() {
  setChildren(byId("limits"), limits().map(({ title, lines, isGrave }) =>
    html("details", isGrave ? { class: "card warning", open: "" } : { class: "card" },
      html("summary", {}, `${title} (${formatNumber(lines.length)})`),
      listOf(lines, (line) => line))));
}
