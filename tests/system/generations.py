"""A fabric with a switch and an adapter of each generation, for tests of the simulated devices.

    h-fdr   h-edr   h-hdr   h-ndr   h-xdr      each at port 1 of its switch
      |       |       |       |       |
     fdr --- edr --- hdr --- ndr --- xdr       from port 21 to port 22
                      |       |
                    hdr-2   ndr-2              from port 24 to port 2
"""
from collections import defaultdict

# The device IDs of a switch and an adapter, and the switch's ports.
MODELS = {"fdr": (0xc738, 0x1003, 36), "edr": (0xcf08, 0x1017, 36), "hdr": (0xd2f0, 0x101b, 41),
          "ndr": (0xd2f2, 0x1021, 65), "xdr": (0xd2f4, 0x1023, 145)}
CABLES = [*((f"h-{name}", 1, name, 1, name) for name in ["hdr", "fdr", "edr", "ndr", "xdr"]),
          *((slow, 21, fast, 22, slow) for slow, fast in zip(MODELS, list(MODELS)[1:])),
          ("hdr", 24, "hdr-2", 2, "hdr"), ("ndr", 24, "ndr-2", 2, "ndr")]
LIDS = {name: lid for lid, name in enumerate(
    dict.fromkeys(name for cable in CABLES for name in cable[0:3:2]), 1)}


def _text():
    lines = defaultdict(str)
    for a, a_port, z, z_port, speed in CABLES:
        for near, port, far, far_port in (a, a_port, z, z_port), (z, z_port, a, a_port):
            own = f"lid {LIDS[near]} lmc 0 " if near.startswith("h-") else ""
            lines[near] += (f'[{port}] "{far}"[{far_port}] # {own}"{far}" lid {LIDS[far]} '
                            f'4x{speed.upper()}\n')
    for name, lid in LIDS.items():
        switch, adapter, ports = MODELS[name.removeprefix("h-")[:3]]
        yield "vendid=0x2c9\n" + (
            f'devid={adapter:#x}\ncaguid={lid << 8:#x}\nCa 1 "{name}" # "{name}"\n'
            if name.startswith("h-") else
            f'devid={switch:#x}\nswitchguid={lid << 8:#x}\n'
            f'Switch {ports} "{name}" # "{name}" enhanced port 0 lid {lid} lmc 0\n') + lines[name]


GENERATIONS = "\n".join(_text())
