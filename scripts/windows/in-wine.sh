#!/usr/bin/env bash
# Sets Wine and the Python environment up, once, and runs Node with the arguments given.
set -euo pipefail
cd "$(dirname "$0")/../.."
programs='Z:\opt\windows\programs'
export WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' WINEPATH="$programs;$programs\\Library\\bin"
export PIP_NO_INDEX=1 PIP_FIND_LINKS='Z:\opt\windows\wheels'

if [ ! -e .venv/ready ]; then
  timeout 300 wineboot -i
  wine reg add 'HKCU\Software\Wine\AppDefaults\python.exe\DllOverrides' /f /v ucrtbase /d native,builtin
  wine reg add 'HKCU\Software\Wine\Drivers' /f /v Graphics /d null
  timeout 300 wine python -m venv --system-site-packages .venv
  # For its anki.exe.
  timeout 300 wine .venv/Scripts/python.exe -m pip install --quiet --no-deps --no-compile --ignore-installed aqt
  touch .venv/ready
fi

export ANKI_DESKTOP="Z:$PWD/.venv/Scripts/anki.exe"
status=0
# Node 22 aborts when it reads the title of a console that has none, as jest does.
timeout 7200 wine node --title=tests "$@" || status=$?
wineserver -k || true
exit $status
