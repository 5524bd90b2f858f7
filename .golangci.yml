version: "2"
run:
  relative-path-mode: cfg
  build-tags: [peers]
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - lll
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    lll:
      line-length: 120
      tab-width: 4
    gocritic:
      # The header of an if or a switch may declare variables, and may change nothing.
      # initClause finds calls and increments, and ruleguard finds assignments.
      enabled-checks: [initClause, ruleguard, sloppyReassign]
      settings:
        ruleguard:
          rules: ${base-path}/lintrules/rules.go
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The hooks use the runtime's names and types.
      - path: _stub\.go$
        linters: [revive, staticcheck]
        text: underscores|ALL_CAPS|exported var
      - path: internal/rt/
        linters: [revive]
        text: unexported-return
      # Ruleguard runs only in the main module, since the others don't require its
      # package. There, sloppyReassign still finds the commonest case: `if err = f();`.
      - path: ^(pool|bench|browsertest)/
        linters: [gocritic]
        text: empty rule set
