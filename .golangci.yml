version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
