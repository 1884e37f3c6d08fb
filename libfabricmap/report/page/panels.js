// Groups the switches into panels. A panel has a row for each of its tiers, highest first. The top
// tiers share one, and each pod below has its own.

const FEW_STRAYS = 40;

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

function makePanel(members, traits) {
  const tiers = [...groupBy(members.sort(byName), (node) => node.tier)].sort(([a], [b]) => b - a);
  const rows = tiers.map(([, row]) => row);
  const counts = tiers.map(([tier, row]) => counted(row.length, ...tierNames(tier)));
  const links = members.flatMap(hostLinks).length;
  if (links) counts.push(counted(links, "host link"));
  return { rows, title: counts.join(" · "), ...traits };
}

// Where the switches are too small for names, their range tells one pod from another.
function makePod(members) {
  const panel = makePanel(members, { isPod: true });
  const leaves = panel.rows.at(-1);
  const ends = new Set([leaves[0].shortName, leaves.at(-1).shortName]);
  return { ...panel, range: [...ends].join(" to ") };
}

const makeStrays = (members, title) =>
  makePanel(members, { title, alwaysNamed: members.length <= FEW_STRAYS });

function makePanels() {
  const pods = findPods().map(makePod).sort((a, b) => compareNames(a.range, b.range));
  const top = switches.filter((node) => node.tier > SPINE);
  const loose = nodes.filter((node) => !isSwitch(node) && !switchPorts(node).length);
  return [
    ...(pods.length > 1 ? [makePanel(top, { isTop: true }), ...pods] : [makePanel([...switches])]),
    makeStrays(loose, "Not on a switch"),
    makeStrays([...absentNodes.values()], "Not in the fabric"),
  ].filter((panel) => panel.rows.length);
}
