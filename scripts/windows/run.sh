#!/usr/bin/env bash
# run.sh ROOT ARGUMENT...
# Runs in new namespaces: starts Windows's Node with these arguments, on a copy of the project inside ROOT.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
root=$1
shift

# The folder and the user have a space and accents in their names, as many do.
copy='/opt/windows/Mis cosas/ankimcp'
mkdir -p "$root$copy/node_modules"
find "$root$copy" -mindepth 1 -maxdepth 1 ! -name .venv ! -name node_modules -exec rm -rf {} +
(cd "$project" && git ls-files -co --exclude-standard -z | tar -c --null --ignore-failed-read -T - dist) | tar -x -C "$root$copy"
mount --bind -o ro "$project/node_modules" "$root$copy/node_modules"
mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
mount -t tmpfs none "$root/tmp"
ip link set lo up

# Windows's Node cannot write to a Unix pipe, so its output goes through a file.
: >"$root/tmp/output"
tail -f "$root/tmp/output" &
status=0
env -i PATH=/usr/sbin:/usr/bin HOME=/root USER='José Ñu' LANG=C.UTF-8 ${TEST_ADDON:+TEST_ADDON=1} \
  chroot "$root" /bin/bash "$copy/scripts/windows/in-wine.sh" "$@" </dev/null >>"$root/tmp/output" 2>&1 || status=$?
sleep 1
exit $status
