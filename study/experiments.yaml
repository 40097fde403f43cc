# The study's experiments. Each is a scenario from scenarios/, with some keys changed.
# `tuning` names the strategies that `wrsn.tune` searches, and its budget where that is not the usual one. Each of them
# is then run with its defaults, and as NAME-tuned. Seeds count from 0, and tuning never sees them.

strategies:                   # named here, picked below
  common: &common
    kmeans:
    kmeans-neediest:
    hcm:
    fcm:
    every-node:
    lp:
    fcfs:
    edf:
    njnp:
    inma:
    mts:
    periodic-tsp:
    planner:
  rivals: &rivals {kmeans: {}, kmeans-neediest: {}, hcm: {}, fcm: {}, every-node: {}}
  ladder: &ladder
    [kmeans, fcm-position, hcm-unweighted, fcm-unweighted, kmeans-weighted, fcm-weighted, hcm, fcm, kmeans-neediest, every-node]
  tune-rivals: &tune-rivals {strategies: [kmeans, kmeans-neediest, hcm, fcm, every-node], trials: 20, networks: 3}
  tune-common: &tune-common {strategies: [kmeans, kmeans-neediest, hcm, fcm, every-node, lp, fcfs, edf, njnp, inma, mts], trials: 20, networks: 3}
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
      # A large fuzzifier leaves the centers where the seeding put them. These two do that without fuzziness.
      seeds-position: {from: seeding-only, features: [position], weighting: none}
      seeds-unweighted: {from: seeding-only, weighting: none}
    tuning:
      strategies: [kmeans, fcm-position, hcm-unweighted, fcm-unweighted, kmeans-weighted, fcm-weighted, hcm, fcm,
        kmeans-neediest, kmeans-members, seeds-position, seeds-unweighted, every-node, lp, fcfs, edf, njnp, inma, mts]
  # A large fuzzifier puts the centers on nodes, where they receive the most power. Here hard clusters get that too.
  at-nodes:
    scenario: fcm_vs_kmeans
    strategies: &unweighted [kmeans, fcm-position, hcm-unweighted, fcm-unweighted]
    strategy_defaults.stop: nearest_node
    tuning: {strategies: *unweighted}
  hot-spots:
    scenario: hot_spots
    seeds: 20
    strategies: {<<: *rivals, edf: {}, planner: {}}
    tuning: {strategies: [kmeans, kmeans-neediest, hcm, fcm, every-node, edf]}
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
    tuning: {strategies: [fcm, fcm-aware, fcm-direct, hcm-joint, fcm-joint, kmeans-joint-neediest], trials: 20, networks: 3}
  collector:
    scenario: collector
    seeds: 10
    strategies.every-node.recluster_every: 1 d    # its default. Its stops never move, so this is not worth tuning
    tuning: {strategies: [static, every-node, neediest, hcm, fcm], trials: 20, networks: 3}
  heads:
    scenario: leach
    run_until: lifetime
    metrics: [lifetime_s]
    tune: {recluster_every: [1 round, 100 rounds]}
    tuning: {strategies: [kmeans-heads, fcm-heads], trials: 20, networks: 3}
  heads-central-sink:
    scenario: leach
    run_until: lifetime
    metrics: [lifetime_s]
    network.sink: [50 m, 50 m]
    strategy_defaults.clusters: 10
    strategies: {direct: {from: none}, leach: {}, kmeans-heads: {}}
    report: {}
  sparse: {scenario: sparse, seeds: 20, strategies: *common, baseline: every-node, tuning: *tune-common}
  fleet: {scenario: fleet, seeds: 20, strategies: *common, baseline: every-node, tuning: *tune-common}

# The schemes that serve requests, judged by what they were made for. The load is a little more than they can carry.
requests:
  sparse:
    scenario: sparse
    seeds: 20
    horizon: 5 d
    run_until: horizon
    network.traffic.load: 80 %
    network.battery.revive_at: 10 %
    strategies: [fcfs, edf, njnp, inma, mts, planner]
    baseline: edf
    metrics: [deaths, downtime_s, mean_wait_s, travel_m]

# The keys that were tuned for the lifetime on the same field are tried here too.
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

# The dense field with other numbers of stops than its 20.
stops:
  3: {scenario: fcm_vs_kmeans, seeds: 20, strategies: *rivals, strategy_defaults.clusters: 3, tuning: *tune-rivals}
  5: {scenario: fcm_vs_kmeans, strategies: *ladder, strategy_defaults.clusters: 5, tuning: {strategies: *ladder}}
  10: {scenario: fcm_vs_kmeans, seeds: 20, strategies: *rivals, strategy_defaults.clusters: 10, tuning: *tune-rivals}
  40: {scenario: fcm_vs_kmeans, seeds: 20, strategies: *rivals, strategy_defaults.clusters: 40, tuning: *tune-rivals}

# Tuned for the fewest dead after 20 h, and also counted 4 h later.
overload:
  contact:
    scenario: overload
    seeds: 20
    strategy_defaults: {service: members}
    strategies: {none: {}, kmeans: {}, fcm: {}, edf: {}, njnp: {}, inma: {}, mts: {}, triage: {deadline: 20 h}}
    tune: {refill_first: [false, true], skip_doomed: [false, true]}
    tuning: {strategies: [kmeans, fcm, edf, njnp, inma, mts]}

# The search for regimes in which fcm beats its rivals. This is every regime tried.
regimes:
  400 nodes, few stops:
    {scenario: fcm_vs_kmeans, seeds: 10, strategies: *rivals, tuning: *tune-rivals, network.nodes.count: 400, network.traffic.scale: 0.5, strategy_defaults.clusters: 5}
  400 nodes, slow:
    {scenario: fcm_vs_kmeans, seeds: 10, strategies: *rivals, tuning: *tune-rivals, network.nodes.count: 400, network.traffic.scale: 0.5, chargers.speed: 0.02}
  400 nodes, costly travel:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    tuning: *tune-rivals
    network.nodes.count: 400
    network.traffic.scale: 0.5
    chargers.move_cost: 50 J/m
    chargers.speed: 0.5
    chargers.refill: 10 W
  400 nodes, even drain:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    tuning: *tune-rivals
    network.nodes.count: 400
    network.traffic.rate: 100 bit/s
    network.radio.idle: 4 mW
  400 nodes, even drain, slow:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    tuning: *tune-rivals
    network.nodes.count: 400
    network.traffic.rate: 100 bit/s
    network.radio.idle: 4 mW
    chargers.speed: 0.02
  tight groups:
    scenario: fcm_vs_kmeans
    seeds: 10
    strategies: *rivals
    tuning: *tune-rivals
    network.nodes: {layout: clustered, count: 200, groups: 10, spread: 8 m}
    network.radio.range: 70 m
    network.radio.idle: 6 mW
    strategy_defaults.clusters: 10
  drone: {scenario: drone, seeds: 10, strategies: *rivals, tuning: *tune-rivals, horizon: 10 d}
