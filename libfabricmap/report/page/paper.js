// What is printed: every finding with its places as a work list, and room to sign it off.

const SIGNERS = ["Work done by", "Checked by", "Accepted by"];
const FEW_PLACES = 8; // enough for a note, which asks for no work
const MOST_PLACES = 500; // more are not mended one by one

// With the rack, where a plan gives one.
const labelOnPaper = (place) => placeLabel(place) + (place.location ? ` (${place.location})` : "");

// The two ends of a cable follow each other.
function cableLabels({ places }) {
  const labels = [];
  for (let at = 0; at < places.length; at++) {
    const [near, far] = places.slice(at, at + 2);
    const isPair = far?.isJoined || (far?.port && far.port === near.port?.peer);
    const ends = (isPair ? [near, far] : [near]).map(labelOnPaper).join(" to ");
    labels.push(near.cable ? `${near.cable}: ${ends}` : ends);
    if (isPair) at++;
  }
  return labels;
}

// A message names its place if there is only one.
function placesOnPaper(finding) {
  const labels = cableLabels(finding);
  if (labels.length <= 1) return null;
  const shown = labels.slice(0, finding.rank > 1 ? MOST_PLACES : FEW_PLACES);
  const rest = labels.length - shown.length;
  return html("div", { class: "places" }, "Where:",
    html("ul", { class: finding.rank > 1 ? "boxed" : "" },
      shown.map((label) => html("li", {}, label))),
    rest ? `and ${formatNumber(rest)} more` : null);
}

const workRow = (finding) =>
  html("tr", { class: finding.places.length > FEW_PLACES ? "long" : "" },
    html("td", { class: finding.rank > 1 ? "number boxed" : "number" }, `${finding.number}`),
    html("td", {},
      html("b", {}, `${severityName(finding).toUpperCase()} ${finding.code}: `), finding.message,
      html("p", { class: "advice" }, finding.advice), placesOnPaper(finding)),
    html("td", { class: "blank" }));

function workList() {
  const choice = view.filter ? `, filtered by "${view.filter}"` : "";
  return [
    html("h2", {}, `Findings: ${findingsCount()}${choice}`),
    html("table", {}, tableHead(["No.", "What is wrong, what to do, and where", "Done by, date"]),
      html("tbody", {}, table.shown.map(workRow))),
  ];
}

const linesOnPaper = ({ title, lines }) =>
  html("section", {}, html("h2", {}, title),
    html("ul", {}, lines.map((line) => html("li", {}, line))));

// It may get a page of its own, so it says again what is being signed.
const signOff = () =>
  html("section", { class: "sign-off" }, html("h2", {}, "Sign-off"),
    html("p", {}, `${report.title}: ${report.verdict}.`),
    html("p", {}, aboutFacts().map((fact) => fact.join(": ")).join(" · ")),
    html("table", {}, tableHead(["", "Name", "Date", "Signature"]),
      html("tbody", {}, SIGNERS.map((role) =>
        html("tr", {}, [role, "", "", ""].map((text) => html("td", {}, text)))))));

function drawPaper() {
  setChildren(byId("paper"),
    report.findings.length ? workList() : null, limits().map(linesOnPaper), signOff());
}
