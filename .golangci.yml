version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    depguard:
      # One rule for each layer, lowest first. Of this module, a layer imports only what its rule allows.
      rules:
        vocabulary:
          files: ["${base-path}/analyzer/effect/*.go", "!$test"]
          allow: [$gostd, github.com/bashrisk/bashrisk/analyzer/internal/glob, github.com/bashrisk/bashrisk/internal/base]
        base:
          list-mode: lax
          files:
            - ${base-path}/internal/base/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/internal/base
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: plumbing knows nothing of effects}
        task-files:
          list-mode: lax
          files:
            - ${base-path}/internal/taskfile/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/taskfile
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: they only work out which commands would run}
        shell-text:
          list-mode: lax
          files:
            - ${base-path}/analyzer/internal/escape/**
            - ${base-path}/analyzer/internal/glob/**
            - ${base-path}/analyzer/internal/parse/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: reading text needs no values}
        values:
          list-mode: lax
          files:
            - ${base-path}/analyzer/internal/secret/**
            - ${base-path}/analyzer/internal/value/**
            - ${base-path}/analyzer/internal/locate/**
            - ${base-path}/analyzer/internal/trie/**
            - ${base-path}/analyzer/internal/world/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/analyzer/internal/glob
            - github.com/bashrisk/bashrisk/analyzer/internal/secret
            - github.com/bashrisk/bashrisk/analyzer/internal/value
            - github.com/bashrisk/bashrisk/analyzer/internal/locate
            - github.com/bashrisk/bashrisk/analyzer/internal/trie
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: values and the world know no program}
        command-schema:
          list-mode: lax
          files:
            - ${base-path}/analyzer/internal/command/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/analyzer/internal/glob
            - github.com/bashrisk/bashrisk/analyzer/internal/locate
            - github.com/bashrisk/bashrisk/analyzer/internal/parse
            - github.com/bashrisk/bashrisk/analyzer/internal/secret
            - github.com/bashrisk/bashrisk/analyzer/internal/value
            - github.com/bashrisk/bashrisk/analyzer/internal/world
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: the option parser knows no program}
        languages:
          list-mode: lax
          files:
            - ${base-path}/analyzer/internal/lang/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/analyzer/internal/command
            - github.com/bashrisk/bashrisk/analyzer/internal/escape
            - github.com/bashrisk/bashrisk/analyzer/internal/glob
            - github.com/bashrisk/bashrisk/analyzer/internal/secret
            - github.com/bashrisk/bashrisk/analyzer/internal/lang/query
            - github.com/bashrisk/bashrisk/analyzer/internal/value
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: the catalog calls them}
        catalog:
          list-mode: lax
          files:
            - ${base-path}/analyzer/internal/catalog/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/taskfile
            - github.com/bashrisk/bashrisk/analyzer/internal/catalog/
            - github.com/bashrisk/bashrisk/analyzer/internal/command
            - github.com/bashrisk/bashrisk/analyzer/internal/escape
            - github.com/bashrisk/bashrisk/analyzer/internal/glob
            - github.com/bashrisk/bashrisk/analyzer/internal/lang
            - github.com/bashrisk/bashrisk/analyzer/internal/locate
            - github.com/bashrisk/bashrisk/analyzer/internal/parse
            - github.com/bashrisk/bashrisk/analyzer/internal/secret
            - github.com/bashrisk/bashrisk/analyzer/internal/value
            - github.com/bashrisk/bashrisk/analyzer/internal/world
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: the interpreter is reached through command.Shell}
        index:
          list-mode: lax
          files:
            - ${base-path}/analyzer/internal/index/**
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/analyzer/internal/parse
            - github.com/bashrisk/bashrisk/internal/base
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: a project is indexed by its syntax alone}
        interpreter:
          list-mode: lax
          files:
            - ${base-path}/analyzer/internal/effecttest/**
            - ${base-path}/analyzer/internal/interp/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/analyzer/internal
            - github.com/bashrisk/bashrisk/internal/base
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: the interpreter predicts and does not judge}
            - {pkg: github.com/bashrisk/bashrisk/analyzer/internal/catalog/, desc: a family is reached through the index}
        api:
          list-mode: lax
          files:
            - ${base-path}/analyzer/*.go
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/analyzer/internal
            - github.com/bashrisk/bashrisk/internal/base
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: callers pass rules in}
        rules:
          list-mode: lax
          files:
            - ${base-path}/rules/*.go
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: a rule needs only the public API}
        ground-truth:
          list-mode: lax
          files:
            - ${base-path}/corpus/*.go
            - ${base-path}/exec/*.go
            - ${base-path}/internal/measure/cache/**
            - ${base-path}/internal/measure/evidence/**
            - ${base-path}/internal/measure/furnish/**
            - ${base-path}/internal/measure/session/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/corpus
            - github.com/bashrisk/bashrisk/exec
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/measure/cache
            - github.com/bashrisk/bashrisk/internal/measure/evidence
            - github.com/bashrisk/bashrisk/internal/measure/session
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: it must not share the analyzer's beliefs}
        host:
          list-mode: lax
          files:
            - ${base-path}/internal/host/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/host
            - github.com/bashrisk/bashrisk/internal/policy/config
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: it only describes this machine}
        report:
          list-mode: lax
          files:
            - ${base-path}/internal/report/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/host$
            - github.com/bashrisk/bashrisk/internal/report
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: it only shows results}
        advisory:
          list-mode: lax
          files:
            - ${base-path}/internal/advisory/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/advisory
            - github.com/bashrisk/bashrisk/internal/base
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: it looks packages up and does not judge}
        policy:
          list-mode: lax
          files:
            - ${base-path}/internal/policy/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/advisory$
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/policy
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: a policy is applied to a result}
        guard:
          list-mode: lax
          files:
            - ${base-path}/internal/guard/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/advisory$
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/guard
            - github.com/bashrisk/bashrisk/internal/host
            - github.com/bashrisk/bashrisk/internal/policy
            - github.com/bashrisk/bashrisk/internal/report
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: the guard needs no other use}
        lint:
          list-mode: lax
          files:
            - ${base-path}/internal/lint/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/host
            - github.com/bashrisk/bashrisk/internal/lint
            - github.com/bashrisk/bashrisk/internal/policy
            - github.com/bashrisk/bashrisk/internal/report
            - github.com/bashrisk/bashrisk/internal/taskfile
            - github.com/bashrisk/bashrisk/rules
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: lint needs no other use}
        run:
          list-mode: lax
          files:
            - ${base-path}/internal/run/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/internal/guard$
            - github.com/bashrisk/bashrisk/internal/host
            - github.com/bashrisk/bashrisk/internal/policy
            - github.com/bashrisk/bashrisk/internal/report
            - github.com/bashrisk/bashrisk/internal/run
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: run needs only the guard}
        measure:
          list-mode: lax
          files:
            - ${base-path}/internal/measure/**
            - "!$test"
          allow:
            - github.com/bashrisk/bashrisk/analyzer$
            - github.com/bashrisk/bashrisk/analyzer/effect
            - github.com/bashrisk/bashrisk/internal/base
            - github.com/bashrisk/bashrisk/corpus
            - github.com/bashrisk/bashrisk/exec
            - github.com/bashrisk/bashrisk/internal/guard/install$
            - github.com/bashrisk/bashrisk/internal/guard$
            - github.com/bashrisk/bashrisk/internal/host
            - github.com/bashrisk/bashrisk/internal/measure
            - github.com/bashrisk/bashrisk/internal/policy
            - github.com/bashrisk/bashrisk/internal/report
          deny:
            - {pkg: github.com/bashrisk/bashrisk, desc: measuring needs only the guard and the sandbox}
        # What bashrisk links, so its start-up pays for every import. The companion programs link the rest.
        start-up:
          files:
            - ${base-path}/cmd/bashrisk/*.go
            - ${base-path}/internal/**
            - "!${base-path}/internal/advisory/fetch/**"
            - "!${base-path}/internal/lint/govet/**"
            - "!${base-path}/internal/lint/lsp/**"
            - "!${base-path}/internal/measure/**"
            - "!${base-path}/internal/run/proxy/**"
            - "!$test"
          deny:
            - {pkg: github.com/bashrisk/bashrisk/internal/advisory/fetch, desc: only bashrisk-exec links it}
            - {pkg: github.com/bashrisk/bashrisk/corpus, desc: only bashrisk-exec links it}
            - {pkg: github.com/bashrisk/bashrisk/exec, desc: only bashrisk-exec links it}
            - {pkg: github.com/bashrisk/bashrisk/internal/measure, desc: only bashrisk-exec links it}
            - {pkg: github.com/bashrisk/bashrisk/internal/run/proxy, desc: only bashrisk-exec links it}
            - {pkg: github.com/bashrisk/bashrisk/internal/lint/govet, desc: only bashrisk-vet links it}
            - {pkg: github.com/bashrisk/bashrisk/internal/lint/lsp, desc: only bashrisk-lsp links it}
            - {pkg: github.com/docker, desc: the Docker client would double the start-up}
            - {pkg: net$, desc: it makes a default build link the C library}
            - {pkg: net/http, desc: it imports net}
        one-command-line:
          deny:
            - {pkg: github.com/spf13, desc: every program reads its flags with internal/base/cli}
        analysis-runs-nothing:
          files: ["${base-path}/analyzer/**", "${base-path}/rules/**", "!$test", "!**/operation/generate/*.go"]
          deny:
            - {pkg: os$, desc: the disk is read only through Context.Disk}
            - {pkg: os/exec, desc: commands under analysis are data}
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    lll:
      line-length: 140
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/bashrisk/bashrisk]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
