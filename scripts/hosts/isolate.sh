#!/usr/bin/env bash
# isolate.sh FOLDER... -- COMMAND...
# Runs in new namespaces. The command gets loopback alone, and of the users' files only these folders.
set -euo pipefail
kept=()
while [ "$1" != -- ]; do kept+=("$1") && shift; done
shift

PATH=$PATH:/usr/sbin ip link set lo up
mount -t tmpfs none /run
for i in "${!kept[@]}"; do
  mkdir "/run/$i"
  mount --rbind "${kept[i]}" "/run/$i"
done
for folder in "$HOME" /root /home /tmp /etc/claude-code /etc/codex /etc/gemini-cli /etc/opencode; do
  if [ -d "$folder" ]; then mount -t tmpfs none "$folder"; fi
done
for i in "${!kept[@]}"; do
  mkdir -p "${kept[i]}"
  mount --rbind "/run/$i" "${kept[i]}"
done
cd "$PWD"
exec "$@" </dev/null
