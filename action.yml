name: kubelift
description: Annotates what breaks on a newer Kubernetes in manifests, Helm charts and cluster configuration.
branding:
  icon: arrow-up-circle
  color: blue
inputs:
  target:
    description: The Kubernetes version to check against. By default, kubelift.toml decides, or else the newest.
    default: ""
  args:
    description: The command and its arguments, split at blanks.
    default: check --format github
runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/kubelift
        key: kubelift-0.1.0-${{ runner.os }}-${{ runner.arch }}-${{ github.action_ref }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/kubelift"
    - shell: bash
      env:
        KUBELIFT_TARGET: ${{ inputs.target }}
        ARGUMENTS: ${{ inputs.args }}
      run: |
        read -ra words <<< "$ARGUMENTS"
        "$RUNNER_TEMP/kubelift/bin/kubelift" "${words[@]}"
