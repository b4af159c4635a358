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
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
    # Imports point one way:
    #   ecs <- components <- systems <- {netsync, scripting} <- {root, client} <- cmd
    # Tests may import rightwards. A name that ends in $ is that package alone;
    # any other includes the packages below it.
    depguard:
      rules:
        ecs:
          files: ["${base-path}/ecs/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/components, desc: &ecs "ecs is the lowest layer" }
            - { pkg: github.com/tickwire/tickwire/systems, desc: *ecs }
            - { pkg: github.com/tickwire/tickwire/netsync, desc: *ecs }
            - { pkg: github.com/tickwire/tickwire/netsync, desc: *ecs }
            - { pkg: github.com/tickwire/tickwire/scripting, desc: *ecs }
            - { pkg: github.com/tickwire/tickwire/scripting, desc: *ecs }
            - { pkg: github.com/tickwire/tickwire/client, desc: *ecs }
            - { pkg: github.com/tickwire/tickwire$, desc: *ecs }
        components:
          files: ["${base-path}/components/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/systems, desc: &components "components builds on ecs alone" }
            - { pkg: github.com/tickwire/tickwire/netsync, desc: *components }
            - { pkg: github.com/tickwire/tickwire/netsync, desc: *components }
            - { pkg: github.com/tickwire/tickwire/scripting, desc: *components }
            - { pkg: github.com/tickwire/tickwire/scripting, desc: *components }
            - { pkg: github.com/tickwire/tickwire/client, desc: *components }
            - { pkg: github.com/tickwire/tickwire$, desc: *components }
        systems:
          files: ["${base-path}/systems/**", "${base-path}/systems/visibility/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/netsync, desc: &systems "a game runs without network or scripts" }
            - { pkg: github.com/tickwire/tickwire/netsync, desc: *systems }
            - { pkg: github.com/tickwire/tickwire/scripting, desc: *systems }
            - { pkg: github.com/tickwire/tickwire/scripting, desc: *systems }
            - { pkg: github.com/tickwire/tickwire/client, desc: *systems }
            - { pkg: github.com/tickwire/tickwire$, desc: *systems }
        netsync:
          files: ["${base-path}/netsync/**", "${base-path}/netsync/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/scripting, desc: &netsync "netsync builds on systems and knows no scripts" }
            - { pkg: github.com/tickwire/tickwire/scripting, desc: *netsync }
            - { pkg: github.com/tickwire/tickwire/client, desc: *netsync }
            - { pkg: github.com/tickwire/tickwire$, desc: *netsync }
        scripting:
          files: ["${base-path}/scripting/**", "${base-path}/scripting/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/netsync, desc: &scripting "scripting builds on systems and knows no network" }
            - { pkg: github.com/tickwire/tickwire/netsync, desc: *scripting }
            - { pkg: github.com/tickwire/tickwire/client, desc: *scripting }
            - { pkg: github.com/tickwire/tickwire$, desc: *scripting }
        root:
          files: ["${base-path}/*.go", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/client, desc: "the server does not depend on the client" }
        client:
          files: ["${base-path}/client/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire$, desc: &client "the client builds for browsers, without server code or quic-go" }
            - { pkg: github.com/tickwire/tickwire/netsync$, desc: *client }
            - { pkg: github.com/tickwire/tickwire/systems$, desc: *client }
            - { pkg: github.com/tickwire/tickwire/netsync/transport/quic, desc: *client }
        cmd:
          files: ["$all", "!${base-path}/cmd/**", "!${base-path}/examples/**", "!$test"]
          deny:
            - { pkg: github.com/tickwire/tickwire/cmd, desc: "only programs import the command line" }
        quic:
          files: ["$all", "!${base-path}/netsync/transport/quic/**", "!${base-path}/internal/*test/**", "!${base-path}/internal/test*/**", "!$test"]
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
