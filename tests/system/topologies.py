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


def rail_pod(groups=2, hosts=6, rails=8, without=lambda cable: False, rate=lambda cable: "4xHDR"):
    """Each group of hosts has a leaf for each rail, and each leaf 2 links to each of 4 spines.

    `without` and `rate` are given each cable as "leaf01 3 gpu003 mlx5_0 1".
    """
    cables = [("ufm01 mlx5_0", 1, "leaf01", 20)]
    for host in range(groups * hosts):
        cables += [(f"leaf{host // hosts * rails + rail + 1:02}", host % hosts + 1,
                    f"gpu{host + 1:03} mlx5_{rail}", 1) for rail in range(rails)]
    for leaf in range(groups * rails):
        cables += [(f"leaf{leaf + 1:02}", 21 + up, f"spine{up // 2 + 1:02}", 2 * leaf + up % 2 + 1)
                   for up in range(8)]
    ids = {name: name.replace(" ", "_") if " " in name else f"sw{name}"
           for cable in cables for name in cable[::2]}
    lines = [f"{ids[a]} {a_port} {ids[z]} {z_port} {rate(words)}" for a, a_port, z, z_port in cables
             if not without(words := f"{a} {a_port} {z} {z_port}")]
    text = topology(*lines, names={id: name for name, id in ids.items()}).replace("Ca 2", "Ca 1")
    return text.replace("switchguid=", "vendid=0x2c9\ndevid=0xd2f0\nswitchguid=").replace(
        "caguid=", "vendid=0x2c9\ndevid=0x101b\ncaguid=")


def link_set(links):
    """The links of `links --json`, by names, ports and rate."""
    return sorted((sorted((end["node"], end["port"]) for end in link["ports"]),
                   link["width"], link["speed"]) for link in links["links"])
