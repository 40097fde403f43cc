# The study's experiments. Each is a scenario from scenarios/, with some keys changed.
# Seeds count from 0. Defaults, and the thresholds of edf-early, were chosen on seeds from 1000 up.

strategies:                   # named here, picked below
  edf-early: &early {from: edf, threshold: 90 %, charge_to: 95 %}
  common: &common
    kmeans:
    kmeans-neediest:
    hcm:
    fcm:
    every-node:
    lp:
    fcfs:
    edf:
    edf-early: *early
    njnp:
    inma:
    mts:
    periodic-tsp:
    planner:
  rivals: &rivals {kmeans: {}, kmeans-neediest: {}, hcm: {}, fcm: {}, every-node: {}}
  contact: &contact {kmeans: {}, fcm: {}, every-node: {}, lp: {}, edf: {}, periodic-tsp: {}, planner: {}}

lifetimes:
  dense:
    scenario: fcm_vs_kmeans
    bound: true
    strategies:
      <<: *common
      none:
      kmeans-members:
      kmeans-weighted:
      fcm-position:
      hcm-unweighted:
      fcm-unweighted:
      fcm-weighted:
      equivalence:
  hot-spots: {scenario: hot_spots, seeds: 20, strategies: {<<: *rivals, edf: {}, planner: {}}}
  routes:
    scenario: joint
    seeds: 20
    strategies:
      fcm:
      lp:
      fcm-aware: {from: fcm, routing: energy_aware}
      hcm-joint:
      fcm-joint:
      kmeans-joint-neediest: {from: kmeans-joint, stop: neediest}
      joint:
      fcm-direct: {from: fcm, routing: direct}
  collector: {scenario: collector, seeds: 10}
  heads: {scenario: leach, run_until: lifetime, metrics: [lifetime_s]}
  heads-central-sink:
    scenario: leach
    run_until: lifetime
    metrics: [lifetime_s]
    network.sink: [50 m, 50 m]
    strategy_defaults.clusters: 10
    strategies: {direct: {from: none}, leach: {}, kmeans-heads: {}}
    report: {}
  sparse: {scenario: sparse, seeds: 20, strategies: *common, baseline: every-node}
  fleet: {scenario: fleet, seeds: 20, strategies: *common, baseline: every-node}

# The schemes that serve requests, judged by what they were made for. The load is a little more than they can carry.
requests:
  sparse:
    scenario: sparse
    seeds: 20
    horizon: 5 d
    run_until: horizon
    network.traffic.load: 80 %
    network.battery.revive_at: 10 %
    strategies: [fcfs, edf, njnp, inma, mts, fcm, planner]
    baseline: edf
    metrics: [deaths, downtime_s, mean_wait_s, travel_m]

sustain:
  dense:
    scenario: fcm_vs_kmeans
    seeds: 10
    horizon: 30 d
    bound: true
    network.radio.upload: 100 Mbit/s
    strategies:
      kmeans:
      kmeans-neediest:
      hcm:
      fcm:
      lp:
      joint:
      fcm-direct: {from: fcm, routing: direct}
      buffered: {from: fcm-weighted, clusters: 10, collect: buffered, tour_every: 6 h}
  sparse: {scenario: sparse, seeds: 10, horizon: 5 d, bound: true, strategies: *contact, baseline: every-node}
  fleet:
    scenario: fleet
    seeds: 10
    horizon: 5 d
    bound: true
    strategies: {<<: *contact, territories: {from: every-node, fleet: territory}}
    baseline: every-node

sweeps:
  clusters:
    scenario: fcm_vs_kmeans
    seeds: 20
    strategies: [kmeans, kmeans-neediest, hcm, fcm]
    sweep: {strategy_defaults.clusters: [3, 5, 10, 20, 40, 100]}
  fuzzifier:
    scenario: fcm_vs_kmeans
    seeds: 20
    strategies: {hcm: {}, fcm: {}, hcm-neediest: {from: hcm, stop: neediest}}
    baseline: hcm
    strategy_defaults.clusters: 5
    sweep: {strategy_defaults.fuzzifier: [1.2, 2, 3]}

# The search for regimes in which fcm beats its rivals. This is every regime tried.
regimes:
  few stops:
    {scenario: fcm_vs_kmeans, seeds: 10, strategies: *rivals, strategy_defaults.clusters: 5}
  400 nodes, few stops:
    {scenario: fcm_vs_kmeans, seeds: 10, strategies: *rivals, network.nodes.count: 400, network.traffic.scale: 0.5, strategy_defaults.clusters: 5}
  400 nodes, slow:
    {scenario: fcm_vs_kmeans, seeds: 10, strategies: *rivals, network.nodes.count: 400, network.traffic.scale: 0.5, chargers.speed: 0.02}
  400 nodes, costly travel:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    network.nodes.count: 400
    network.traffic.scale: 0.5
    chargers.move_cost: 50 J/m
    chargers.speed: 0.5
    chargers.refill: 10 W
  400 nodes, even drain:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    network.nodes.count: 400
    network.traffic.rate: 100 bit/s
    network.radio.idle: 4 mW
  400 nodes, even drain, slow:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    network.nodes.count: 400
    network.traffic.rate: 100 bit/s
    network.radio.idle: 4 mW
    chargers.speed: 0.02
  tight groups:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    network.nodes: {layout: clustered, count: 200, groups: 10, spread: 8 m}
    network.radio.range: 70 m
    network.radio.idle: 6 mW
    strategy_defaults.clusters: 10
  drone: {scenario: drone, seeds: 10, strategies: *rivals, horizon: 10 d}
