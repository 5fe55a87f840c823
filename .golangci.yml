version: "2"
run:
  build-tags: [oracle, peers, agents, soak]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, nolintlint, unconvert, unparam]
  settings:
    misspell:
      locale: ""
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
