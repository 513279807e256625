version: "2"

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - lll
    - makezero
    - mirror
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # The layers of docs/architecture.md. Tests may reach across them.
    depguard:
      rules:
        front-ends:
          files: ["**/internal/cli/**", "**/internal/mcp/**", "**/internal/hook/**", "**/internal/tui/**", "**/internal/supervise/**", "!$test"]
          deny:
            - { pkg: github.com/tandem/tandem/internal/store, desc: a front end calls coord }
            - { pkg: github.com/tandem/tandem/internal/git, desc: a front end calls coord }
        below-the-front-ends:
          files: ["${config-path}/coord/**", "**/internal/importer/**", "**/internal/store/**", "**/internal/git/**", "!$test"]
          deny:
            - { pkg: github.com/tandem/tandem/internal/cli, desc: imports point down }
            - { pkg: github.com/tandem/tandem/internal/mcp, desc: imports point down }
            - { pkg: github.com/tandem/tandem/internal/hook, desc: imports point down }
            - { pkg: github.com/tandem/tandem/internal/tui, desc: imports point down }
            - { pkg: github.com/spf13/cobra, desc: flags become a typed request in internal/cli }
        engine:
          files: ["${config-path}/coord/internal/engine/**", "!$test"]
          deny:
            - { pkg: github.com/tandem/tandem/coord/internal, desc: the engine knows no concern }
        below-coord:
          files: ["**/internal/importer/**", "**/internal/store/**", "**/internal/git/**", "!$test"]
          deny:
            - { pkg: github.com/tandem/tandem/coord, desc: imports point down }
        domain:
          files:
            - "${config-path}/todo/**"
            - "${config-path}/session/**"
            - "${config-path}/workspace/**"
            - "${config-path}/review/**"
            - "${config-path}/journal/**"
            - "${config-path}/query/**"
            - "${config-path}/internal/query/**"
            - "${config-path}/internal/rules/**"
            - "!$test"
          deny:
            - { pkg: github.com/tandem/tandem/coord, desc: domain packages are handed their facts }
            - { pkg: github.com/tandem/tandem/internal/store, desc: domain packages are handed their facts }
            - { pkg: github.com/tandem/tandem/internal/git, desc: domain packages are handed their facts }
            - { pkg: github.com/tandem/tandem/internal/importer, desc: imports point down }
            - { pkg: github.com/tandem/tandem/internal/cli, desc: imports point down }
            - { pkg: github.com/tandem/tandem/internal/mcp, desc: imports point down }
            - { pkg: github.com/tandem/tandem/internal/hook, desc: imports point down }
            - { pkg: github.com/tandem/tandem/internal/tui, desc: imports point down }
            - { pkg: github.com/spf13/cobra, desc: flags become a typed request in internal/cli }
        go-git:
          files: ["$all", "!**/internal/git/**"]
          deny:
            - { pkg: github.com/go-git, desc: only internal/git touches git }
        buntdb:
          files: ["$all", "!**/internal/store/**", "!$test"]
          deny:
            - { pkg: github.com/tidwall/buntdb, desc: only internal/store knows the index }
    errcheck:
      # Rendering to a stream that has gone has nobody left to tell.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^(os\.Exit|log\.Fatal.*)$', msg: return an error; only a main package exits }
        - { pattern: '^(fmt\.Print.*|print|println|os\.Stdout)$', msg: write to the stream that you were given }
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - path: ^internal/tdtest/
        linters: [forbidigo]
      - path: _test\.go$
        linters: [lll]
      # Go cannot wrap a struct tag.
      - source: 'jsonschema:"'
        linters: [lll]
      - path: (^|/)main\.go$
        linters: [forbidigo]
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)$'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tandem/tandem]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
