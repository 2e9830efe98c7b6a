version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - lll
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    lll:
      line-length: 120
  exclusions:
    rules:
      # A test's case reads best on one line, and a flag's struct tag cannot be split.
      - {linters: [lll], path: _test\.go}
      - {linters: [lll], source: '`.*help:".*`$'}
      # Released programs read a result's Proposals, so runs still fill, store and show them.
      - {linters: [staticcheck], text: 'Proposals is deprecated'}
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
