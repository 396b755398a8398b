#!/usr/bin/env bash
# Makes report.png, the README's picture of a report, from the real program. Needs Chromium and pngquant.
set -euo pipefail
cd "$(dirname "$0")/../.."
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT

cargo run --quiet --example check_demo -- "$directory/city.ron"
cargo run --quiet -- report "$directory/city.ron" --by district --over date \
    --title "What residents report to the city" -o "$directory/report.html" >/dev/null

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --hide-scrollbars "--user-data-dir=$directory/profile")
# Chromium's sandbox does not start as root.
[[ $EUID -ne 0 ]] || flags+=(--no-sandbox)
"${CHROMIUM:-chromium}" "${flags[@]}" --window-size=920,786 --force-device-scale-factor=1.5 \
    "--screenshot=$directory/report.png" "file://$directory/report.html" 2>/dev/null
pngquant --force --strip --output docs/images/report.png 64 "$directory/report.png"
