// Where everything goes on the map. Rows and panels wrap, so the map only grows downwards.

const LETTER_WIDTH = 6.65; // of the map's font
const LABEL_MARGIN = 12;
const NAME_LETTERS = Math.min(largest(switches.map((node) => node.shortName.length)), 28);
const NAME_ROOM = Math.max(NAME_LETTERS, 8) * LETTER_WIDTH + LABEL_MARGIN;

// From the smallest: the size of a switch, the room between two, the pitch of its hosts, and the
// room between tiers.
const ZOOMS = [
  { width: 8, height: 10, gap: 2, dot: 2.5, rise: 18, label: null },
  { width: 12, height: 12, gap: 2, dot: 3, rise: 22, label: null },
  { width: 18, height: 16, gap: 3, dot: 4.5, rise: 34, label: null },
  { width: 20, height: NAME_ROOM, gap: 4, dot: 5, rise: 70, label: "upright" },
  { width: NAME_ROOM, height: 28, gap: 8, dot: 10, rise: 70, label: "level" },
  { width: Math.max(NAME_ROOM, 160), height: 34, gap: 14, dot: 14, rise: 96, label: "level" },
];
const PANEL = { padding: 10, title: 26, gap: 10, minWidth: 190 };
const COMFORTABLE_HEIGHT = 1100;

function portGrid(count, zoom) {
  const columns = Math.min(Math.floor(zoom.width / zoom.dot), count);
  return { columns, height: count && (Math.ceil(count / columns) + 0.5) * zoom.dot };
}

const hasLinksWithin = (row) =>
  row.some((node) => switchPorts(node).some(({ peer }) => peer.node.tier === node.tier));

// Gives each node of a row its box, and returns where the row ends.
function placeRow(row, frame, top, boxes) {
  const { zoom } = frame;
  const room = frame.width - 2 * PANEL.padding;
  const fits = Math.max(Math.floor(room / (zoom.width + zoom.gap)), 1);
  const lines = Math.ceil(row.length / fits);
  const perLine = Math.ceil(row.length / lines);
  const pitch = Math.min(room / perLine, 3 * (zoom.width + zoom.gap));
  const left = frame.x + (frame.width - pitch * (perLine - 1)) / 2;
  const grid = portGrid(largest(row.map((node) => foldedPorts(node).length)), zoom);
  const lineHeight = zoom.height + grid.height + zoom.gap;
  row.forEach((node, index) => {
    const y = top + Math.floor(index / perLine) * lineHeight;
    const x = left + (index % perLine) * pitch;
    boxes.set(node, { x, top: y, bottom: y + zoom.height, frame, zoom });
  });
  frame.wrapped ||= lines > 1;
  return top + lines * lineHeight - zoom.gap;
}

function placePanel(frame, boxes) {
  const { panel, zoom } = frame;
  let y = frame.y + PANEL.title + (hasLinksWithin(panel.rows[0]) ? zoom.rise : 0);
  for (const row of panel.rows) y = placeRow(row, frame, y, boxes) + zoom.rise;
  frame.height = y - zoom.rise + PANEL.padding - frame.y;
}

// Breaks the panels into shelves, with the width that each one needs.
function shelve(panels, width, zoom) {
  const shelves = [];
  let used = Infinity;
  for (const panel of panels) {
    const natural = largest(panel.rows.map((row) => row.length)) * (zoom.width + zoom.gap);
    const needed = Math.max(natural + 2 * PANEL.padding + 1, PANEL.minWidth);
    const slot = { panel, width: panel.isPod ? Math.min(needed, width) : width };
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
  const layout = { width, frames: [], boxes: new Map() };
  const shelves = shelve(panels, width, zoom);
  // With the pods side by side, the links to the top tiers cross nothing and can all be drawn.
  layout.flat = shelves.filter(([slot]) => slot.panel.isPod).length <= 1;
  let y = 0;
  for (const shelf of shelves) {
    const spare = shelf.reduce((left, slot) => left - slot.width - PANEL.gap, width + PANEL.gap);
    let x = 0;
    const frames = shelf.map((slot) => {
      const frame = { panel: slot.panel, x, y, width: slot.width + spare / shelf.length };
      frame.zoom = slot.panel.alwaysNamed ? ZOOMS.at(-1) : zoom;
      placePanel(frame, layout.boxes);
      x += frame.width + PANEL.gap;
      return frame;
    });
    const height = largest(frames.map((frame) => frame.height));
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
    const wrapped = frames.some((frame) => frame.wrapped && !frame.panel.alwaysNamed);
    return height <= COMFORTABLE_HEIGHT && !(zoom.label === "level" && wrapped);
  });
  return Math.max(index, 0);
}
