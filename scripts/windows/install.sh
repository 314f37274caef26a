#!/usr/bin/env bash
# Installs Wine, and Windows builds of Node, Python and Anki, into the folder given. It does only what is missing.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
root=$1
tools=$root/opt/windows

# Runs a step once. A step that was cut short runs again.
once() {
  [ -e "$root/.done-$1" ] && return
  echo "Installing $1"
  "$1"
  touch "$root/.done-$1"
}

# Debian 12's own Wine is too old, so Debian 13 goes into a folder of its own.
wine() {
  debootstrap --variant=minbase trixie "$root" >/dev/null
  echo '127.0.0.1 localhost' >"$root/etc/hosts"
  DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y -qq --no-install-recommends \
    wine wine64 fonts-dejavu-core fonts-wine fonts-liberation >/dev/null
}

programs() {
  rm -rf "$tools/programs"
  micromamba create -q -y -p "$tools/programs" -c conda-forge --override-channels --platform win-64 \
    nodejs=22.22.2 python=3.13 icu=78.2
}

wheels() {
  local version
  version=$(sed -n 's/^anki==//p' "$project/python/requirements.txt")
  local flags=(--quiet --platform win_amd64 --python-version 3.13 --only-binary=:all:)
  # pip judges a dependency's conditions by this system, so those that only Windows has are named.
  "$project/.venv/bin/python" -m pip download "${flags[@]}" --dest "$tools/wheels" \
    "aqt[qt]==$version" pywin32 psutil colorama pip
  "$project/.venv/bin/python" -m pip install "${flags[@]}" --no-deps --no-compile --ignore-requires-python --upgrade \
    --target "$tools/programs/Lib/site-packages" "$tools"/wheels/*.whl
}

# Qt needs Windows's own icuuc.dll, which Wine lacks. This one forwards each function to conda-forge's.
icu() {
  local core=$tools/programs/Lib/site-packages/PyQt6/Qt6/bin/Qt6Core.dll
  {
    echo EXPORTS
    objdump -p "$core" | sed -n '/DLL Name: icuuc.dll/,/^$/p' | awk '$NF ~ /^u/ { print $NF " = icuuc78." $NF "_78" }'
  } >"$tools/icuuc.def"
  ld -m i386pep --shared -e 0 -o "$tools/programs/Library/bin/icuuc.dll" "$tools/icuuc.def"
}

# The Windows builds of the packages that jest and our build load.
packages() {
  local pair version
  for pair in @swc/core:@swc/core-win32-x64-msvc esbuild:@esbuild/win32-x64 \
    unrs-resolver:@unrs/resolver-binding-win32-x64-msvc @parcel/watcher:@parcel/watcher-win32-x64; do
    version=$(node -p "require('$project/node_modules/${pair%:*}/package.json').version")
    mkdir -p "$tools/node_modules/${pair#*:}"
    tar -xzf "$tools/$(cd "$tools" && npm pack --silent "${pair#*:}@$version")" --strip-components=1 \
      -C "$tools/node_modules/${pair#*:}"
  done
}

for step in wine programs wheels icu packages; do once $step; done
