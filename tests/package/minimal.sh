#!/usr/bin/env bash
# A flatacc with no Spot, barvinok or Graphviz does its main job, and names what it lacks when it is asked for more.
set -euo pipefail
flatacc=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

expect() {
  local words=$1 output
  output=$(PATH='' "$flatacc" examples/mutex.ca "${@:2}" 2>&1) || true
  grep -q -F "$words" <<<"$output" || { echo "flatacc ${*:2} does not say '$words': $output" >&2 && exit 1; }
}

expect 'post*: exact' --post-star --report "$scratch/page.html"
grep -q 'No diagram: Graphviz' "$scratch/page.html" || { echo "the page does not say why it has no diagram" >&2 && exit 1; }
expect Spot --ltl 'G F critical = 0'
expect iscc --count
