name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean ${{ github.ref_type != 'tag' && '--snapshot' || '' }}
      - run: |
          mkdir release
          cp dist/*.tar.gz dist/*.zip dist/checksums.txt packaging/dist/* release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release
          if-no-files-found: error

  # Each platform's packages are installed and started on a machine of their own.
  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-latest, platform: linux-x64, wheel: musllinux_1_1_x86_64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64, wheel: musllinux_1_1_aarch64 }
          - { runner: macos-15-intel, platform: darwin-x64, wheel: macosx_12_0_x86_64 }
          - { runner: macos-latest, platform: darwin-arm64, wheel: macosx_12_0_arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    env:
      PLATFORM: ${{ matrix.platform }}
      WHEEL: ${{ matrix.wheel }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: |
          npm install --global --offline --prefix npm ./bashrisk-[0-9]*.tgz ./bashrisk-"$PLATFORM"-*.tgz
          python3 -m venv venv
          venv/bin/pip install --no-index ./*"$WHEEL".whl
          for program in npm/bin/bashrisk venv/bin/bashrisk; do
            "$program" install claude
            "$program" doctor
            "$program" uninstall
          done
