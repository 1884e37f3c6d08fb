#!/busybox sh
# shellcheck shell=dash
# The guest's first process: makes the host's files its read-only root, and starts the agent.
set -e
/busybox mkdir /bin /host
/busybox --install -s /bin
for module in /modules/*; do insmod "$module"; done
mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000,ro,cache=loose host /host
mount -t proc proc /host/proc
mount -t sysfs sys /host/sys
mount -t devtmpfs dev /host/dev
mount -t tmpfs run /host/run
ln -s /proc/self/fd /host/dev/fd
exec switch_root /host /usr/bin/python3 -BIS "$(cat /agent)"
