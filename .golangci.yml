version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      # There is nowhere to report a failure to print.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*text/tabwriter.Writer).Flush]
  exclusions:
    rules:
      # The models have the names of what they stand in for, and x != x is their test for NaN.
      - path: ssaeval/internal/model/model.go
        linters: [revive, gocritic, staticcheck]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
