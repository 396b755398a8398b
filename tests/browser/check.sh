#!/usr/bin/env bash
# Installs Playwright and, as root on Debian, Chromium. Then opens a report in it: check.sh TDCS_BINARY
set -euo pipefail
script_directory=$(cd "$(dirname "$0")" && pwd)
venv=${CARGO_TARGET_DIR:-$script_directory/../../target}/browser-python

if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
    [[ $EUID -eq 0 ]] || { echo "$0: install chromium, or set CHROMIUM to its path" >&2; exit 2; }
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$script_directory/requirements.txt"
"$venv/bin/python" -B "$script_directory/check.py" "${1:?usage: $0 TDCS_BINARY}"
