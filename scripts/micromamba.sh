# Sourced by scripts that need a program from conda-forge. Gives `conda_env DIR SPEC...`.
source "$(dirname "${BASH_SOURCE[0]}")/cache.sh"

conda_env() {
  local target=$1
  shift
  if command -v micromamba >/dev/null; then
    MAMBA_ROOT_PREFIX=$CACHE/mamba micromamba create --quiet --yes --prefix "$target" \
      --override-channels --channel conda-forge "$@" >/dev/null
  else
    "$UV" run --quiet --no-project --python "$PYTHON" --with py-rattler==0.28.0 \
      python "$ROOT/scripts/conda_env.py" "$target" "$@"
  fi
}
