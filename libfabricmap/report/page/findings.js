// The table of findings, which can be sorted and filtered.

const PLACES_IN_ROW = hasFabric ? 2 : Infinity;

const firstPlace = (finding) => (finding.places.length ? placeLabel(finding.places[0]) : "");

const COLUMNS = [
  { title: "No.", compare: (a, b) => a.number - b.number },
  { title: "Severity", compare: (a, b) => b.rank - a.rank },
  { title: "Code", compare: (a, b) => compareNames(a.code, b.code) },
  { title: "Where", compare: (a, b) => compareNames(firstPlace(a), firstPlace(b)) },
  { title: "What is wrong, and what to do", compare: (a, b) => compareNames(a.message, b.message) },
];

const table = { column: COLUMNS[1], direction: 1, filter: null, shown: [], rowAt: null };

const severityBadge = (finding) =>
  html("span", { class: `badge ${SEVERITIES[finding.rank]}` }, severityName(finding));

function findingRow(finding) {
  const { places } = finding;
  const rest = places.length - PLACES_IN_ROW;
  const click = () => {
    if (getSelection().isCollapsed) openTarget(finding); // else the reader is copying text
  };
  return html("tr", { click },
    html("td", { class: "number" }, linkTo(`${finding.number}`, finding)),
    html("td", {}, severityBadge(finding)),
    html("td", { class: "code" }, finding.code),
    html("td", { class: "where" },
      places.slice(0, PLACES_IN_ROW).map((place) => html("div", {}, placeLink(place))),
      rest > 0 ? linkTo(`and ${formatNumber(rest)} more`, finding) : null),
    html("td", { class: "what" }, finding.message, html("div", { class: "muted" }, finding.advice)));
}

function columnHead(column) {
  const click = () => {
    table.direction = table.column === column ? -table.direction : 1;
    table.column = column;
    drawFindings();
    markSelectedRow();
  };
  return html("th", { scope: "col", click }, html("button", { type: "button" }, column.title));
}

// All that a row shows, and the places that it has no room for.
function textOf(finding) {
  finding.text ??= [
    finding.number, finding.severity, severityName(finding), finding.code, finding.message, finding.advice,
    ...finding.places.map(placeLabel),
    ...[...finding.ports, ...finding.affects ?? []].flatMap(({ node, guid }) => [node, guid]),
  ].join("\n").toLowerCase();
  return finding.text;
}

const findingsCount = () =>
  (view.filter ? `${formatNumber(table.shown.length)} of ` : "") +
  formatNumber(report.findings.length);

function drawFindings() {
  const words = wordsOf(view.filter);
  table.filter = view.filter;
  table.shown = report.findings
    .filter((finding) => words.every((word) => textOf(finding).includes(word)))
    .sort((a, b) => table.direction * table.column.compare(a, b));
  COLUMNS.forEach((column, index) => {
    const order = table.direction > 0 ? "ascending" : "descending";
    byId("findings-head").cells[index].ariaSort = column === table.column ? order : "none";
  });
  table.rowAt = fillList(byId("findings-body"), table.shown, findingRow,
    (finding) => go({ target: finding, port: null, search: "" }, "step"));
  byId("findings-count").textContent = findingsCount();
}

// Scrolls the table only: scrollIntoView would move the page under the pointer.
function markSelectedRow() {
  byId("findings-body").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!table.shown.includes(view.target)) return;
  const row = table.rowAt(table.shown.indexOf(view.target));
  row.setAttribute("aria-current", true);
  const scroller = row.closest(".scroll");
  const highest = row.offsetTop - byId("findings-head").offsetHeight;
  const lowest = row.offsetTop + row.offsetHeight - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), highest);
}

function updateFindings() {
  byId("filter").value = view.filter;
  if (table.filter !== view.filter) drawFindings();
  markSelectedRow();
}

function startFindings() {
  byId("findings").hidden = !report.findings.length;
  setChildren(byId("findings-head"), COLUMNS.map(columnHead));
  byId("filter").addEventListener("input", ({ target }) => go({ filter: target.value }, "filter"));
  leadInto(byId("filter"), byId("findings-body"));
}
