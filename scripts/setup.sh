#!/usr/bin/env bash
# Makes .venv with the doctor installed in editable mode. With --lock, renews constraints.txt first.
source "$(dirname "$0")/cache.sh"
cd "$ROOT"

if [ "${1:-}" = --lock ]; then
  "$UV" pip compile --quiet --no-header --no-annotate --python-version 3.11 \
    pyproject.toml --extra bot --group dev --output-file constraints.txt
fi
[ -x .venv/bin/python ] || "$UV" venv --quiet --python "$PYTHON" .venv
"$UV" pip install --quiet --python .venv --compile-bytecode --constraints constraints.txt \
  --editable '.[bot]' --group dev
ln -sfn "$UV" .venv/bin/uv
# Where PYTHONDONTWRITEBYTECODE is set, every command would otherwise compile the source anew.
.venv/bin/python -m compileall -q frontends agent evals knowledge tools

# mypy and import-linter cannot follow the editable install's mapping of five folders onto one
# package, so they read this tree of links.
mkdir -p .venv/source/load_doctor
find .venv/source/load_doctor -xtype l -delete
for path in frontends/* agent evals knowledge tools; do
  [[ $path == *__pycache__ ]] || ln -sfn "$ROOT/$path" .venv/source/load_doctor/
done
touch .venv/.complete
