// The table of findings, which can be sorted and filtered.

const ROWS_AT_ONCE = 500;

const firstPlace = (finding) => (finding.places.length ? placeLabel(finding.places[0]) : "");

const COLUMNS = [
  { title: "Severity", compare: (a, b) => b.rank - a.rank },
  { title: "Code", compare: (a, b) => compareNames(a.code, b.code) },
  { title: "Where", compare: (a, b) => compareNames(firstPlace(a), firstPlace(b)) },
  { title: "What is wrong, and what to do", compare: (a, b) => compareNames(a.message, b.message) },
];

const table = { column: COLUMNS[0], direction: 1, limit: ROWS_AT_ONCE };

const severityBadge = ({ rank, severity }) =>
  html("span", { class: `badge ${SEVERITIES[rank]}` }, severity === "info" ? "note" : severity);

// A button that reads as a link, and selects a node or a finding.
function selector(label, target, port = null) {
  if (!hasFabric) return label;
  const click = (event) => {
    event.stopPropagation();
    select(target, port);
    revealSelection();
  };
  return html("button", { type: "button", class: "link", click }, label);
}

const placeButton = (place) => selector(placeLabel(place), place.node, place.port);

function findingRow(finding) {
  const { places } = finding;
  const row = html("tr", {},
    html("td", {}, severityBadge(finding)),
    html("td", { class: "code" }, finding.code),
    html("td", { class: "where" },
      places.slice(0, 2).map((place) => html("div", {}, placeButton(place))),
      places.length > 2 ? selector(`and ${formatNumber(places.length - 2)} more`, finding) : null),
    html("td", {}, finding.message, html("div", { class: "muted" }, finding.advice)));
  if (hasFabric && places.length) {
    row.classList.add("clickable");
    row.addEventListener("click", () => {
      if (!getSelection().isCollapsed) return; // the reader is copying text
      select(finding);
      revealSelection();
    });
  }
  return row;
}

function columnHead(column) {
  const click = () => {
    table.direction = table.column === column ? -table.direction : 1;
    table.column = column;
    drawFindings();
  };
  return html("th", { scope: "col", click }, html("button", { type: "button" }, column.title));
}

function mentions(finding, text) {
  const names = finding.ports.flatMap((place) => [place.node, place.guid ?? ""]);
  return [finding.severity, finding.code, finding.message, ...names]
    .some((field) => field.toLowerCase().includes(text));
}

function drawFindings() {
  const text = byId("filter").value.trim().toLowerCase();
  const shown = report.findings
    .filter((finding) => mentions(finding, text))
    .sort((a, b) => table.direction * table.column.compare(a, b));
  COLUMNS.forEach((column, index) => {
    const order = table.direction > 0 ? "ascending" : "descending";
    byId("findings-head").cells[index].ariaSort = column === table.column ? order : "none";
  });
  setChildren(byId("findings-body"), shown.slice(0, table.limit).map(findingRow));
  byId("more").hidden = shown.length <= table.limit;
  byId("findings-count").textContent =
    (text ? `${formatNumber(shown.length)} of ` : "") + formatNumber(report.findings.length);
}

function startFindings() {
  byId("findings").hidden = false;
  setChildren(byId("findings-head"), COLUMNS.map(columnHead));
  byId("filter").addEventListener("input", drawFindings);
  byId("more").addEventListener("click", () => {
    table.limit += ROWS_AT_ONCE;
    drawFindings();
  });
  drawFindings();
}
