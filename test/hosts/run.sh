#!/usr/bin/env bash
# Runs the real agent hosts where only loopback can be reached. Arguments go to vitest.
# Exits with 77 if this machine cannot isolate them, and then runs none.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The second namespace is there to stop being root, to whom Claude Code refuses its unattended mode.
isolated() {
  unshare --map-root-user --net sh -c 'ip link set lo up && exec unshare --map-user=1000 --map-group=1000 "$@"' sh "$@"
}

PATH="$PATH:/usr/sbin:/sbin"
if ! cause="$(isolated true 2>&1)"; then
  echo "NOT RUN: the real-host tests. This machine cannot isolate the network, which takes Linux, user namespaces," \
    "unshare and ip: $cause" >&2
  exit 77
fi

npm install --prefix test/hosts/programs --ignore-scripts --no-audit --no-fund --silent
isolated node_modules/.bin/vitest run --config test/hosts/vitest.config.ts "$@"
