// Where everything goes on the map. A panel has a row for each of its tiers, highest first. The top
// tiers share a panel, and each pod below has its own. Rows and panels wrap, so the map only grows
// downwards.

// From the smallest: the size of a switch, the room between two, and the pitch of its hosts.
const ZOOMS = [
  { width: 8, height: 10, gap: 2, dot: 2.5, rise: 18, label: null },
  { width: 12, height: 12, gap: 2, dot: 3, rise: 22, label: null },
  { width: 18, height: 16, gap: 3, dot: 4.5, rise: 34, label: null },
  { width: 20, height: 104, gap: 4, dot: 5, rise: 56, label: "upright" },
  { width: 92, height: 30, gap: 10, dot: 11, rise: 84, label: "level" },
  { width: 170, height: 34, gap: 14, dot: 14, rise: 96, label: "level" },
];
const PANEL = { padding: 10, title: 26, gap: 10, minWidth: 190 };
const COMFORTABLE_HEIGHT = 1100;

const TIER_NAMES = [["node"], ["leaf", "leaves"], ["spine"], ["core"]];
const tierNames = (tier) => TIER_NAMES[tier] ?? [`tier ${tier} switch`, `tier ${tier} switches`];

// A pod is a set of leaves and spines that reach each other without going higher.
function findPods() {
  const unplaced = new Set(switches.filter((node) => node.tier <= SPINE));
  const pods = [];
  for (const first of unplaced) {
    const pod = [first];
    unplaced.delete(first);
    for (const node of pod) {
      for (const { peer } of switchPorts(node)) {
        if (unplaced.delete(peer.node)) pod.push(peer.node);
      }
    }
    pods.push(pod);
  }
  return pods;
}

function makePanel(members, title = null) {
  const tiers = [...groupBy(members.sort(byName), (node) => node.tier)].sort(([a], [b]) => b - a);
  const rows = tiers.map(([, row]) => row);
  const counts = tiers.map(([tier, row]) => counted(row.length, ...tierNames(tier)));
  const hosts = members.filter(isSwitch).flatMap(hostPorts).length;
  if (hosts) counts.push(counted(hosts, "host link"));
  return { rows, title: title ?? counts.join(" · "), fullWidth: true };
}

function makePanels() {
  const pods = findPods();
  const top = switches.filter((node) => node.tier > SPINE);
  const panels = pods.length > 1
    ? [makePanel(top), ...pods.map((pod) => ({ ...makePanel(pod), fullWidth: false }))]
    : [makePanel([...switches])];
  const loose = nodes.filter((node) => !isSwitch(node) && !switchPorts(node).length);
  panels.push(makePanel(loose, "Not on a switch"));
  panels.push(makePanel([...absentNodes.values()], "Not in the fabric"));
  return panels.filter((panel) => panel.rows.length);
}

const foldedHosts = (node) => (isSwitch(node) ? hostPorts(node) : []);

function hostGrid(count, zoom) {
  const columns = Math.min(Math.floor(zoom.width / zoom.dot), count);
  return { columns, height: count && (Math.ceil(count / columns) + 0.5) * zoom.dot };
}

const longest = (lengths) => lengths.reduce((a, b) => Math.max(a, b), 0);

const hasLinksWithin = (row) =>
  row.some((node) => switchPorts(node).some(({ peer }) => peer.node.tier === node.tier));

// Gives each node of a row its box, and returns where the row ends.
function placeRow(row, frame, top, zoom, layout) {
  const fits = Math.max(Math.floor((frame.width - 2 * PANEL.padding) / (zoom.width + zoom.gap)), 1);
  const lines = Math.ceil(row.length / fits);
  const perLine = Math.ceil(row.length / lines);
  const pitch = Math.min((frame.width - 2 * PANEL.padding) / perLine, 2 * (zoom.width + zoom.gap));
  const left = frame.x + (frame.width - pitch * (perLine - 1)) / 2;
  const hosts = hostGrid(longest(row.map((node) => foldedHosts(node).length)), zoom);
  const lineHeight = zoom.height + hosts.height + zoom.gap;
  row.forEach((node, index) => {
    const y = top + Math.floor(index / perLine) * lineHeight;
    const x = left + (index % perLine) * pitch;
    layout.boxes.set(node, { x, top: y, bottom: y + zoom.height, frame });
  });
  frame.wrapped ||= lines > 1;
  return top + lines * lineHeight - zoom.gap;
}

function placePanel(panel, frame, zoom, layout) {
  let y = frame.y + PANEL.title + (hasLinksWithin(panel.rows[0]) ? zoom.rise : 0);
  for (const row of panel.rows) y = placeRow(row, frame, y, zoom, layout) + zoom.rise;
  frame.height = y - zoom.rise + PANEL.padding - frame.y;
}

// Breaks the panels into shelves, with the width that each one needs.
function shelve(panels, width, zoom) {
  const shelves = [];
  let used = Infinity;
  for (const panel of panels) {
    const natural = longest(panel.rows.map((row) => row.length)) * (zoom.width + zoom.gap);
    const needed = Math.max(natural + 2 * PANEL.padding + 1, PANEL.minWidth);
    const slot = { panel, width: panel.fullWidth ? width : Math.min(needed, width) };
    if (used + slot.width > width) {
      shelves.push([]);
      used = 0;
    }
    shelves.at(-1).push(slot);
    used += slot.width + PANEL.gap;
  }
  return shelves;
}

function layOut(panels, width, zoom) {
  const layout = { zoom, width, frames: [], boxes: new Map() };
  const shelves = shelve(panels, width, zoom);
  // With the pods side by side, the links to the top tiers cross nothing and can all be drawn.
  layout.flat = shelves.filter(([slot]) => !slot.panel.fullWidth).length <= 1;
  let y = 0;
  for (const shelf of shelves) {
    const spare = shelf.reduce((left, slot) => left - slot.width - PANEL.gap, width + PANEL.gap);
    let x = 0;
    const frames = shelf.map((slot) => {
      const frame = { title: slot.panel.title, x, y, width: slot.width + spare / shelf.length };
      placePanel(slot.panel, frame, zoom, layout);
      x += frame.width + PANEL.gap;
      return frame;
    });
    const height = longest(frames.map((frame) => frame.height));
    for (const frame of frames) layout.frames.push(Object.assign(frame, { height }));
    const aboveFlatPods = layout.flat && shelf === shelves[0] && shelves[1]?.length > 1;
    y += height + (aboveFlatPods ? zoom.rise / 2 : PANEL.gap);
  }
  layout.height = Math.max(y - PANEL.gap, 0);
  return layout;
}

// The largest zoom that gives an overview.
function bestZoom(panels, width) {
  const index = ZOOMS.findLastIndex((zoom) => {
    const { height, frames } = layOut(panels, width, zoom);
    return height <= COMFORTABLE_HEIGHT && !(zoom.label === "level" && frames.some((f) => f.wrapped));
  });
  return Math.max(index, 0);
}
