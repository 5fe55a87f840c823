version: "2"
run:
  build-tags: [oracle, peers, agents, soak, bench]
linters:
  default: standard
  enable: [nolintlint, unconvert]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
