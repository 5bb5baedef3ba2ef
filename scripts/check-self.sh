#!/usr/bin/env bash
# Judges all of src as if it were new, under this repository's policy and decision records.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/before/docs"
cp package.json prewrite.yaml tsconfig.json "$scratch/before"
cp -R docs/adr "$scratch/before/docs"
cp -R "$scratch/before" "$scratch/after"
cp -R src "$scratch/after"

node dist/bin.js pair "$scratch/before" "$scratch/after" --format json |
  node -e '
    const { violations } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
    for (const { path, line, rule, error } of violations) console.log(`${path}:${line} ${rule}: ${error}`);
  '
node dist/bin.js adr check --strict
