version: 2
project_name: bashrisk

# A version that npm and Python both accept.
snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .CommitTimestamp }}"

before:
  hooks:
    - go run ./packaging/build -version {{ .Version }}

builds:
  - &static
    id: bashrisk
    main: ./cmd/bashrisk
    binary: bashrisk
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  - <<: *static
    id: bashrisk-lsp
    main: ./cmd/bashrisk-lsp
    binary: bashrisk-lsp
  - <<: *static
    id: bashrisk-vet
    main: ./cmd/bashrisk-vet
    binary: bashrisk-vet
  - <<: *static
    id: bashrisk-exec
    main: ./cmd/bashrisk-exec
    binary: bashrisk-exec
    goos: [linux, darwin]

archives:
  - allow_different_binary_count: true # Windows has no bashrisk-exec
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CONTRIBUTING.md, docs/*.md, docs/*.svg, docs/*.json, docs/rules/*]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: packaging/dist/*.tgz
    - glob: packaging/dist/*.whl

changelog:
  disable: true

# The archives and the packages are built, and not published.
release:
  disable: true
