name: bashrisk
description: Finds the lines of shell scripts, workflows, Dockerfiles and Makefiles that can destroy something by accident.
branding:
  icon: shield
  color: red
inputs:
  paths:
    description: The files and folders to lint, one on each line.
    default: .
  fail-on:
    description: The least severity that fails the step (error, warning or info).
    default: warning
  baseline:
    description: A file of findings to leave out.
    default: ""
  sarif-file:
    description: Where to also write the findings as SARIF, for code scanning.
    default: ""
runs:
  using: composite
  steps:
    # setup-go changes PATH for the rest of the job, so it is the last resort:
    # any Go from 1.21 on fetches the version that go.mod names by itself.
    - id: find
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        unset GOROOT
        export GOTOOLCHAIN=auto GOWORK=off GO111MODULE=on
        for go in go "$RUNNER_TOOL_CACHE"/go/*/*/bin/go; do
          if [ -n "$("$go" env GOTOOLCHAIN 2> /dev/null)" ] && "$go" version; then
            echo "go=$go" >> "$GITHUB_OUTPUT"
            break
          fi
        done
    - if: steps.find.outputs.go == ''
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - shell: bash
      env:
        FOUND_GO: ${{ steps.find.outputs.go }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        (
          # The job's settings are for its own build, which may be for another machine. Those of its proxy stay.
          go=${FOUND_GO:-go}
          cd "$GITHUB_ACTION_PATH"
          unset GOROOT GOEXPERIMENT GOFIPS140 GOAMD64 GOARM GOARM64
          export GOTOOLCHAIN=auto GOWORK=off GO111MODULE=on GOFLAGS=-mod=readonly CGO_ENABLED=0
          GOOS=$("$go" env GOHOSTOS) GOARCH=$("$go" env GOHOSTARCH) "$go" build -o "$RUNNER_TEMP/bashrisk" ./cmd/bashrisk
        )
        args=(--fail-on "$FAIL_ON" --baseline "$BASELINE" --)
        while IFS= read -r path; do
          [ -z "$path" ] || args+=("$path")
        done <<< "$PATHS"
        if [ -n "$SARIF_FILE" ]; then
          "$RUNNER_TEMP/bashrisk" lint --format sarif "${args[@]}" > "$SARIF_FILE" || [ $? = 1 ]
        fi
        "$RUNNER_TEMP/bashrisk" lint --format github "${args[@]}"
