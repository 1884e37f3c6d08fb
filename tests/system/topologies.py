"""Topology text for tests that need no simulator."""
from collections import defaultdict
from zlib import crc32


def topology(*cables, guids=None, names=None):
    """Each cable is "A PORT Z PORT [RATE]". An ID that starts with "sw" is a switch.

    A node's GUID follows from its ID, and its description is the ID, unless guids or names has one.
    """
    ports = defaultdict(list)
    for cable in cables:
        a, a_port, z, z_port, *rate = cable.split()
        comment = f"# {rate[0] if rate else '4xHDR'}"
        ports[a].append(f'[{a_port}] "{z}"[{z_port}] {comment}\n')
        ports[z].append(f'[{z_port}] "{a}"[{a_port}] {comment}\n')
    text = ""
    for node, lines in ports.items():
        guid = (guids or {}).get(node, 16 * crc32(node.encode()))
        kind, count = ("Switch", 40) if node.startswith("sw") else ("Ca", 2)
        name = (names or {}).get(node, node)
        text += f'{kind.lower()}guid={guid:#x}\n{kind} {count} "{node}" # "{name}"\n'
        text += "".join(lines) + "\n"
    return text


def link_set(links):
    """The links of `links --json`, by names, ports and rate."""
    return sorted((sorted((end["node"], end["port"]) for end in link["ports"]),
                   link["width"], link["speed"]) for link in links["links"])
