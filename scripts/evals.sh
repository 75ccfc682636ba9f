#!/usr/bin/env bash
# Runs every suite, baseline and ablation into build/evals, going on from where it last stopped.
# JOBS cases run at a time. With MODEL set (and OPENAI_BASE_URL), it also runs the methods that
# ask a language model.
set -uo pipefail
cd "$(dirname "$0")/.."
JOBS=${JOBS:-2}
# The cases share the processors, so an engine's idle OpenMP threads must sleep instead of spinning.
export GOMP_SPINCOUNT=0 KMP_BLOCKTIME=0

evaluate() { .venv/bin/doctor eval --out build/evals/results.json --resume --shard "$shard" "$@"; }
run() { evaluate "$@" || status=1; }
# A baseline's false claim is a result, and no failure of this script.
compare() { evaluate "$@" || [ $? = 1 ] || status=1; }

share() {
  local shard=$1/$JOBS status=0
  for suite in documented faults; do
    run --suite "$suite"
    for method in relaunch error-message nearest-case no-recall no-inspection; do
      compare --suite "$suite" --method "$method"
    done
    [ -n "${MODEL:-}" ] || continue
    run --suite "$suite" --model "$MODEL"
    for method in no-rules pasted-log; do
      compare --suite "$suite" --method "$method" --model "$MODEL"
    done
  done
  for round in 1 2 3; do run --suite "blind-$round"; done
  return "$status"
}

if [ $# = 1 ]; then
  trap 'exit 130' INT
  share "$1"
  exit
fi
status=0
.venv/bin/doctor eval --suite reports || status=1
seq "$JOBS" | xargs -P "$JOBS" -n 1 scripts/evals.sh || status=1
exit "$status"
