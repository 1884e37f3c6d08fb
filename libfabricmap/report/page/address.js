// What the reader has chosen. It lives in the address, so that links, Back and reload work.

// The target is null, a finding, a node or a host.
const view = { target: null, port: null, search: "", filter: "" };
let lastAction = null;

// A GUID or a name finds the node again in a later report. One that repeats cannot.
const nodesByKey = new Map();
for (const [key, alike] of groupBy(allNodes, (node) => node.guid ?? node.label)) {
  alike.forEach((node, index) => {
    node.key = index ? `${key}~${index + 1}` : key;
    nodesByKey.set(node.key, node);
  });
}

const isFinding = (target) => Boolean(target?.places);

function addressOf({ target, port, search, filter }) {
  const parts = {
    finding: target?.number,
    host: target?.adapters && target.name,
    node: target?.key,
    port: port?.number,
    search,
    filter,
  };
  return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
}

function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const node = nodesByKey.get(parts.get("node"));
  view.target = report.findings[parts.get("finding") - 1] ?? node ??
    hosts.find(({ name }) => name === parts.get("host")) ?? null;
  view.port = (node && allPorts(node).find(({ number }) => `${number}` === parts.get("port"))) ??
    null;
  view.search = parts.get("search") ?? "";
  view.filter = parts.get("filter") ?? "";
  lastAction = null;
}

// An action that is repeated, as typing is, makes one step of the history.
function go(change, action = null) {
  const before = addressOf(view);
  Object.assign(view, change);
  const replaces = (action && action === lastAction) || addressOf(view) === before;
  lastAction = action;
  drawView();
  // Last, since a browser may refuse it while a key is held down.
  history[replaces ? "replaceState" : "pushState"](null, "", addressOf(view));
}

const select = (target, port = null, search = "") => go({ target, port, search });

function linkTo(label, target, port = null) {
  const click = (event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openTarget(target, port, byId("side").contains(event.target) ? view.search : "");
  };
  return html("a", { class: "link", href: addressOf({ target, port }), click }, label);
}

const placeLink = (place) =>
  hasFabric ? linkTo(placeLabel(place), place.node, place.port) : placeLabel(place);
