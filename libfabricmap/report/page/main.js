// What ties the table, the map and the inspector to the view.

const adaptersOf = (node) => node.adapters ?? [node];
const wholeNodes = (node) => adaptersOf(node).map((each) => ({ node: each }));

// What the inspector and the map show: the target, or else what the search has found.
function subject() {
  if (view.target || !view.search.trim()) return view;
  const matches = findNodes(view.search);
  return matches.length === 1 ? { target: matches[0].node, port: matches[0].port } : { matches };
}

function drawInspector({ target, port, matches }) {
  if (matches) inspectMatches(matches);
  else if (!target) inspectOverview();
  else if (isFinding(target)) inspectFinding(target);
  else if (target.adapters) inspectHost(target);
  else inspectNode(target, port);
  byId("inspector").scrollTop = 0;
  byId("side").classList.toggle("open", Boolean(target || matches));
}

function highlightSubject({ target, port, matches }) {
  if (!target) {
    highlight((matches ?? []).flatMap(({ node }) => wholeNodes(node)), []);
  } else if (isFinding(target)) {
    const { places } = target;
    const ports = places.map((place) => place.port).filter(Boolean);
    highlight(places, ports, [1, 2].includes(places.length));
  } else if (port) {
    const far = port.peer ? placeOf(port.peer) : port.wanted;
    highlight([placeOf(port), far].filter(Boolean), [port], true);
  } else {
    highlight(wholeNodes(target), adaptersOf(target).flatMap(allPorts), !target.adapters);
  }
}

function drawView() {
  updateFindings();
  if (!hasFabric) return;
  const hadFocus = byId("inspector").contains(document.activeElement);
  const shown = subject();
  byId("search").value = view.search;
  drawInspector(shown);
  highlightSubject(shown);
  if (hadFocus) byId("inspector").focus({ preventScroll: true });
}

function revealSelection(block = "nearest") {
  map.highlights?.nodes.firstChild?.scrollIntoView({ block });
}

// The search stays if the target is one of its results.
function openTarget(target, port = null, search = "") {
  select(target, port, search);
  revealSelection();
  byId("inspector").focus({ preventScroll: true });
}

// The keyboard and the page go back to where the selection came from.
function closeSelection({ key }) {
  const row = byId("findings-body").querySelector("[aria-current]");
  select(null, null, view.target ? view.search : "");
  if (row) row.focus();
  else if (key) byId("search").focus({ preventScroll: true }); // a tap must not raise a keyboard
}

function redraw(zoom = map.zoom) {
  map.zoom = zoom;
  drawMap();
  highlightSubject(subject());
}

// With no selection, the part of the map that is in the middle of the window stays there.
function zoomBy(step) {
  const before = byId("map").getBoundingClientRect();
  const share = (innerHeight / 2 - before.top) / before.height;
  redraw(map.zoom + step);
  const after = byId("map").getBoundingClientRect();
  if (map.highlights.nodes.firstChild) revealSelection("center");
  else if (before.top < 0) scrollBy(0, after.top + share * after.height - innerHeight / 2);
}

function startSearch() {
  const field = byId("search");
  field.addEventListener("input", () =>
    go({ search: field.value, target: null, port: null }, "search"));
  field.addEventListener("keydown", ({ key }) => {
    const first = key === "Enter" && view.search.trim() && findNodes(view.search)[0];
    if (first) openTarget(first.node, first.port, view.search);
  });
  leadInto(field, byId("inspector"));
  byId("close").addEventListener("click", closeSelection);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target !== byId("filter")) closeSelection(event);
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    field.focus({ preventScroll: true });
    field.select();
  });
}

function startMap() {
  byId("side").hidden = byId("fabric").hidden = false;
  byId("legend-missing").hidden = !absentCables.length;
  byId("legend-faint").hidden = !report.findings.some(({ mark }) => isFaint(mark));
  map.panels = makePanels();
  map.zoom = bestZoom(map.panels, byId("canvas").clientWidth);
  drawMap();
  byId("smaller").addEventListener("click", () => zoomBy(-1));
  byId("larger").addEventListener("click", () => zoomBy(1));
  byId("map").addEventListener("click", () => select(null));
  addEventListener("resize", () => {
    const width = byId("canvas").clientWidth; // 0 while the page is printed
    if (width && width !== map.layout.width) redraw();
  });
  startSearch();
}

function followAddress() {
  readAddress();
  drawView();
  if (!isFinding(view.target)) revealSelection();
}

drawBanner();
drawLimits();
startFindings();
if (hasFabric) startMap();
followAddress();
addEventListener("popstate", followAddress);
addEventListener("beforeprint", drawPaper);
