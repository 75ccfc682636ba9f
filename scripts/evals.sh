#!/usr/bin/env bash
# Runs every suite, baseline and ablation into build/evals, going on from where it last stopped.
# With MODEL set (and OPENAI_BASE_URL), it also runs the methods that ask a language model.
set -uo pipefail
cd "$(dirname "$0")/.."

status=0
run() { .venv/bin/doctor eval --out build/evals/results.json --resume "$@" || status=1; }
# A baseline's false claim is a result, and no failure of this script.
compare() { .venv/bin/doctor eval --out build/evals/results.json --resume "$@" || [ $? = 1 ] || status=1; }
trap 'exit 130' INT

.venv/bin/doctor eval --suite reports || status=1
for round in 1 2 3; do run --suite "blind-$round"; done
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
exit "$status"
