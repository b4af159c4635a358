version: "2"

run:
  relative-path-mode: gomod

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    staticcheck:
      # The defaults, less QF1008: r.roster.add names the part of a room that does the work, on purpose.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
    # The compiler keeps the layers in order, since an import against it would be a cycle.
    # These are the borders that it cannot see. .ci/run checks what the browser client links.
    depguard:
      rules:
        netsync:
          files: ["${base-path}/netsync/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/scripting, desc: "the network knows no scripts" }
        scripting:
          files: ["${base-path}/scripting/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/netsync, desc: "scripts know no network" }
        quic:
          files: ["$all", "!${base-path}/netsync/transport/quic/**", "!${base-path}/internal/testkit/**", "!$test"]
          deny:
            - { pkg: github.com/quic-go, desc: "use netsync/transport" }
  exclusions:
    rules:
      - linters: [errcheck]
        text: 'Error return value of `(.*\.)?Close` is not checked'

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
