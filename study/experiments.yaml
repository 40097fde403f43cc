# The study's experiments. Each is a scenario from scenarios/, with some keys changed.
# All run on seeds 0 to 29. Defaults, and the thresholds of edf-early, were chosen on seeds from 1000 up.

strategies:                   # named here, picked below
  edf-early: &early {from: edf, threshold: 90 %, charge_to: 95 %}
  all: &all
    none:
    kmeans:
    kmeans-members:
    kmeans-neediest:
    fcm-position:
    fcm-unweighted:
    kmeans-weighted:
    hcm:
    fcm-weighted:
    fcm:
    equivalence:
    every-node:
    lp:
    fcfs:
    edf:
    edf-early: *early
    njnp:
    inma:
    mts:
    periodic-tsp:
  rivals: &rivals {kmeans: {}, hcm: {}, fcm: {}, every-node: {}, edf: {}, edf-early: *early, njnp: {}}

ladders:
  dense: {scenario: fcm_vs_kmeans, strategies: *all, bound: true}
  hot-spots: {scenario: hot_spots, strategies: *all}
  sparse: {scenario: sparse, strategies: *all}
  fleet:
    scenario: fleet
    strategies:
      <<: *all
      hcm-territory: {from: hcm, fleet: territory}
      fcm-territory: {from: fcm, fleet: territory}

routes:
  joint: {scenario: joint, seeds: 30}

sweeps:
  clusters:
    scenario: fcm_vs_kmeans
    strategies: [kmeans, hcm, fcm]
    sweep: {strategy_defaults.clusters: [3, 5, 10, 20, 40, 70, 100]}
  fuzzifier:
    scenario: fcm_vs_kmeans
    strategies: [hcm, fcm]
    baseline: hcm
    strategy_defaults.clusters: 5
    sweep: {strategy_defaults.fuzzifier: [1.2, 1.5, 2, 2.5, 3]}
  feature-weights:
    scenario: fcm_vs_kmeans
    strategies: [kmeans, fcm-unweighted, hcm, fcm]
    sweep: {strategy_defaults.feature_weights: [0, 0.1, 0.3, 0.6, 1]}
  size:
    scenario: fcm_vs_kmeans
    strategies: [kmeans, hcm, fcm, every-node, edf]
    sweep: {network.nodes.count: [50, 100, 200, 400]}
  speed:
    scenario: fcm_vs_kmeans
    strategies: [kmeans, hcm, fcm, every-node, edf]
    sweep: {chargers.speed: [0.005, 0.02, 0.1, 1, 5]}

sustain:
  dense: {scenario: fcm_vs_kmeans, strategies: [kmeans, hcm, fcm, every-node, edf], horizon: 60 d, bound: true}
  sparse: {scenario: sparse, strategies: [kmeans, hcm, fcm, every-node, edf], horizon: 5 d, bound: true}

# The search for regimes in which fcm beats hcm and the node-visiting schemes. This is every regime tried.
regimes:
  few stops:
    {scenario: fcm_vs_kmeans, strategies: *rivals, strategy_defaults.clusters: 5}
  dense, few stops:
    {scenario: fcm_vs_kmeans, strategies: *rivals, network.nodes.count: 400, network.traffic.scale: 0.5, strategy_defaults.clusters: 5}
  dense, slow:
    {scenario: fcm_vs_kmeans, strategies: *rivals, network.nodes.count: 400, network.traffic.scale: 0.5, chargers.speed: 0.02}
  dense, costly travel:
    scenario: fcm_vs_kmeans
    strategies: *rivals
    network.nodes.count: 400
    network.traffic.scale: 0.5
    chargers.move_cost: 50 J/m
    chargers.speed: 0.5
    chargers.refill: 10 W
  dense, even drain:
    scenario: fcm_vs_kmeans
    strategies: *rivals
    network.nodes.count: 400
    network.traffic.rate: 100 bit/s
    network.radio.idle: 4 mW
  dense, even drain, slow:
    scenario: fcm_vs_kmeans
    strategies: *rivals
    network.nodes.count: 400
    network.traffic.rate: 100 bit/s
    network.radio.idle: 4 mW
    chargers.speed: 0.02
  tight groups:
    scenario: fcm_vs_kmeans
    strategies: *rivals
    network.nodes: {layout: clustered, count: 200, groups: 10, spread: 8 m}
    network.radio.range: 70 m
    network.radio.idle: 6 mW
    strategy_defaults.clusters: 10
  drone: {scenario: drone, strategies: *rivals, horizon: 10 d}
