name: load-doctor
description: Answers issues about models that will not load, and keeps quiet when it is unsure.
inputs:
  token:
    description: A token that may write issues.
    default: ${{ github.token }}
  dry-run:
    description: Set to true to print the comment in the job's log and post nothing.
    default: "false"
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
        cd "$GITHUB_ACTION_PATH"
        source scripts/cache.sh
        "$UV" venv --quiet --clear --python "$PYTHON" "$RUNNER_TEMP/load-doctor"
        "$UV" pip install --quiet --python "$RUNNER_TEMP/load-doctor" --constraints constraints.txt .
    - name: Answer
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        DRY_RUN: ${{ inputs.dry-run }}
      run: |
        options=(--event "$GITHUB_EVENT_PATH")
        if [ "$DRY_RUN" = true ]; then options+=(--dry-run); fi
        # The runner would obey a line of a quoted log that starts with two colons.
        resume=$RANDOM$RANDOM$RANDOM$RANDOM
        echo "::stop-commands::$resume"
        trap 'echo "::$resume::"' EXIT
        "$RUNNER_TEMP/load-doctor/bin/doctor" bot run "${options[@]}"
