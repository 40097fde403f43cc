# Many nodes watch a few targets, so most of them can sleep. Does sleep or a charger keep the targets heard for longer?
name: sleep
seeds: 10
horizon: 200 d
lifetime: coverage_lost       # a dead node does no harm while others sense its targets

network:
  field: [150 m, 150 m]
  nodes: {layout: uniform, count: 100}
  targets: {count: 15, sensing_range: 25 m}
  battery: {initial: {uniform: [50 %, 100 %]}}
  traffic: {rate: 20 kbit/s}  # of each target. Every node that is awake and senses it sends a copy
  radio:
    idle: 10 mW               # listening costs much
    sleep: 0.05 mW            # and sleeping next to nothing

chargers: {power: 3 W}

strategy_defaults:
  awake_every: 12 h           # how often the nodes take turns

strategies:
  none: {}
  sleep: {from: none, awake: cover}
  fcm: {}
  fcm-sleep: {from: fcm, awake: cover}
baseline: none
