"""Loads the topology.conf beside $SLURM_CONF with Slurm's own plugin, as slurmctld 22.05 does.

No daemon runs. Slurm logs each switch and any complaint to standard error.
"""
import ctypes
import sys
from pathlib import Path

LOG_LEVEL_DEBUG = 5


class LogOptions(ctypes.Structure):
    _fields_ = [("stderr_level", ctypes.c_int), ("syslog_level", ctypes.c_int),
                ("logfile_level", ctypes.c_int), ("prefix_level", ctypes.c_bool),
                ("buffered", ctypes.c_bool), ("raw", ctypes.c_bool)]


def main() -> int:
    library = next(Path("/usr/lib").glob("*/slurm-wlm/libslurmfull.so"))
    slurm = ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    slurm.slurm_conf_init(None)
    slurm.log_init(b"slurm", LogOptions(LOG_LEVEL_DEBUG, prefix_level=True), 0, None)
    slurm.init_node_conf()
    slurm.build_all_nodeline_info(True, 0)
    slurm.rehash_node()
    return int(slurm.slurm_topo_init() or slurm.slurm_topo_build_config())


if __name__ == "__main__":
    sys.exit(main())
