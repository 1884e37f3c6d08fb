// Finds hosts and nodes by name, by GUID or GID, and by LID.

// The best first. A host's number comes before a LID, since "101" most often means gpu101.
const MATCHES = ["name", "number", "address", "part of a name", "part of a GUID"];

// The hexadecimal digits of a GUID, or of the GUID in a GID or an IPoIB address; else "".
function guidDigits(text) {
  const bare = text.replace(/^(guid|gid)\b\W*|^[shr]-|0x|\s/g, "");
  if (!/^[0-9a-f:]+$/.test(bare)) return "";
  const groups = bare.split("::").at(-1).split(":");
  const isBytes = groups.length >= 8 && groups.every((group) => group.length === 2);
  if (!bare.includes(":") || isBytes) return groups.join("").slice(-16);
  const digits = groups.map((group) => group.padStart(4, "0")).join("").slice(-16);
  return bare.includes("::") ? digits.padStart(16, "0") : digits;
}

function parseQuery(query) {
  const text = query.trim().toLowerCase();
  const digits = guidDigits(text);
  return {
    text,
    words: wordsOf(text),
    number: /^\d+$/.test(text) ? new RegExp(`(^|\\D)0*${Number(text)}(\\D|$)`) : null,
    lid: Number(text.match(/^(?:lid\W*)?(\d{1,5}|0x[0-9a-f]{1,4})$/)?.[1]),
    guid: digits && `0x${digits.padStart(16, "0")}`,
    // Fewer digits would match most GUIDs.
    guidPart: digits.length >= 6 ? digits : null,
  };
}

function matchAddress(node, { lid, guid, guidPart }) {
  const portAt = (number) => (number ? portOf(node, number) : null);
  for (const [number, first, portGuid, lmc] of node.addresses) {
    if (first && lid >= first && lid < first + 2 ** (lmc ?? 0)) {
      return { match: "address", port: portAt(number), reason: `LID ${lid}` };
    }
    if (guid === portGuid) return { match: "address", port: portAt(number), reason: "port GUID" };
  }
  if (guid === node.guid) return { match: "address", reason: "GUID" };
  if (guid === node.system_guid) return { match: "address", reason: "system GUID" };
  const guids = [node.guid, ...node.addresses.map(([, , portGuid]) => portGuid)];
  return guidPart && guids.some((each) => each?.includes(guidPart))
    ? { match: "part of a GUID", reason: "in its GUID" }
    : {};
}

function matchOf(node, query) {
  const names = [node.name, node.label, node.shortName].map((name) => name.toLowerCase());
  if (names.includes(query.text)) return { match: "name" };
  if (!node.owner && query.number?.test(node.shortName.split(" ")[0])) return { match: "number" };
  const byAddress = matchAddress(node, query);
  if (byAddress.match === "address") return byAddress;
  const isPart = query.words.every((word) => names[0].includes(word));
  return isPart ? { match: "part of a name" } : byAddress;
}

// Gives places, with a reason where an address matches. A host stands for its adapters.
function findNodes(text) {
  const query = parseQuery(text);
  const found = [...hosts, ...allNodes].map((node) => ({ node, ...matchOf(node, query) }));
  const named = new Set(found.filter(({ match }) => match).map(({ node }) => node));
  const groups = groupBy(found.filter(({ node, reason }) => reason || !named.has(node.owner)),
    ({ match }) => match);
  return MATCHES.flatMap((match) =>
    (groups.get(match) ?? []).sort((a, b) => byName(a.node, b.node)));
}
