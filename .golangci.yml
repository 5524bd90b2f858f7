version: "2"
run:
  build-tags: [peers]
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The hooks use the runtime's names and types.
      - path: _stub\.go$
        linters: [revive, staticcheck]
        text: underscores|ALL_CAPS|exported var
      - path: internal/rtpatch/hooks/
        linters: [revive]
        text: unexported-return
