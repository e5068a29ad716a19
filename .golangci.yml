version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      rules:
        bbolt:
          list-mode: lax
          files: ["!**/internal/cache/**", "!$test"]
          deny: [{pkg: go.etcd.io/bbolt, desc: only cache knows the file}]
        nats-client:
          list-mode: lax
          files: ["!**/internal/queue/**", "!$test"]
          deny: [{pkg: github.com/nats-io/nats.go, desc: only queue knows the protocol}]
        nats-server:
          list-mode: lax
          files: ["!**/internal/local/**", "!**/internal/testbed/**", "!$test"]
          deny: [{pkg: github.com/nats-io/nats-server, desc: only local embeds a server}]
        test-support:
          list-mode: lax
          files: ["**/cmd/**", "**/internal/app/**", "!$test"]
          deny:
            - {pkg: pushbox/internal/oracle, desc: it is for tests and the benchmark}
            - {pkg: pushbox/internal/testbed, desc: it is for tests and the benchmark}
        leaves:
          list-mode: lax
          files: ["**/internal/{puzzle,solver,cache,wire,levels,report,dataset,local,oracle}/**", "!$test"]
          allow: [pushbox/internal/puzzle]
          deny: &layers [{pkg: pushbox, desc: see the layers in docs/architecture.md}]
        resolve:
          list-mode: lax
          files: ["**/internal/resolve/**", "!$test"]
          allow: [pushbox/internal/puzzle, pushbox/internal/wire]
          deny: *layers
        queue:
          list-mode: lax
          files: ["**/internal/queue/**", "!$test"]
          allow: [pushbox/internal/puzzle, pushbox/internal/wire]
          deny: *layers
        pool:
          list-mode: lax
          files: ["**/internal/pool/**", "!$test"]
          allow: [pushbox/internal/puzzle, pushbox/internal/solver, pushbox/internal/queue, pushbox/internal/resolve, pushbox/internal/wire]
          deny: *layers
        keeper:
          list-mode: lax
          files: ["**/internal/keeper/**", "!$test"]
          allow: [pushbox/internal/puzzle, pushbox/internal/cache, pushbox/internal/queue]
          deny: *layers
        batch:
          list-mode: lax
          files: ["**/internal/batch/**", "!$test"]
          allow: [pushbox/internal/puzzle, pushbox/internal/queue, pushbox/internal/resolve, pushbox/internal/wire]
          deny: *layers
        web:
          list-mode: lax
          files: ["**/internal/web/**", "!$test"]
          allow: [pushbox/internal/puzzle, pushbox/internal/batch, pushbox/internal/queue, pushbox/internal/levels, pushbox/internal/report]
          deny: *layers
