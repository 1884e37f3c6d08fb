// Finds nodes by a part of the name or of a GUID, or by the whole LID.

const EXACT = 2;
const PARTLY = 1;
// Fewer digits would match most GUIDs.
const GUID_PART = /^(0x[0-9a-f]+|[0-9a-f]{6,})$/;

function matchOf(node, text) {
  const name = node.name.toLowerCase();
  const guids = [node.guid, ...node.addresses.map(([, , guid]) => guid)];
  if (name === text || node.shortName.toLowerCase() === text || guids.includes(text) ||
      node.addresses.some(([, lid]) => lid === Number(text))) return EXACT;
  const digits = GUID_PART.test(text) && text.replace(/^0x/, "");
  const inGuid = digits && guids.some((guid) => guid?.includes(digits));
  return name.includes(text) || inGuid ? PARTLY : 0;
}

// Exact matches come first.
function findNodes(query) {
  const text = query.trim().toLowerCase();
  const groups = groupBy(allNodes, (node) => matchOf(node, text));
  return [EXACT, PARTLY].flatMap((match) => (groups.get(match) ?? []).sort(byName));
}
