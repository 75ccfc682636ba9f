name: load-doctor check
description: Says whether each launch in a repository will load its model. Needs no engine and no GPU.
inputs:
  paths:
    description: Files, folders or globs, one on each line.
    default: .
  gpus:
    description: The GPUs that the launches run on, such as 8xH100.
  engine-version:
    description: The engine's release, for launches whose image does not name one or before an upgrade.
  exclude:
    description: Globs of files or folders to leave out, one on each line.
  strict:
    description: Set to true to fail when the flags, architecture, tensors or memory were not checked.
    default: "false"
  sarif:
    description: A file to write SARIF to, instead of annotating the job.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        cd "$GITHUB_ACTION_PATH/.."
        source scripts/cache.sh
        "$UV" venv --quiet --clear --python "$PYTHON" "$RUNNER_TEMP/load-doctor"
        "$UV" pip install --quiet --python "$RUNNER_TEMP/load-doctor" --constraints constraints.txt .
    - name: Check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        GPUS: ${{ inputs.gpus }}
        VERSION: ${{ inputs.engine-version }}
        EXCLUDE: ${{ inputs.exclude }}
        STRICT: ${{ inputs.strict }}
        SARIF: ${{ inputs.sarif }}
      run: |
        check=("$RUNNER_TEMP/load-doctor/bin/doctor" check)
        while read -r line; do if [ -n "$line" ]; then check+=(--file "$line"); fi; done <<< "$PATHS"
        while read -r line; do if [ -n "$line" ]; then check+=(--exclude "$line"); fi; done <<< "$EXCLUDE"
        if [ -n "$GPUS" ]; then check+=(--gpus "$GPUS"); fi
        if [ -n "$VERSION" ]; then check+=(--engine-version "$VERSION"); fi
        if [ "$STRICT" = true ]; then check+=(--strict); fi
        if [ -n "$SARIF" ]; then
          "${check[@]}" --format sarif > "$SARIF"
        else
          "${check[@]}" --format github
        fi
