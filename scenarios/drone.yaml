# A drone flies fast but pays 200 W to hover, so it can stay for 40 minutes before it must land and refill.
# A stop that reaches several needy nodes at once makes the most of that time.
name: drone
seeds: 30
horizon: 20 d

network:
  field: [400 m, 400 m]
  nodes: {layout: clustered, count: 100, groups: 8, spread: 25 m}
  battery:
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {lognormal: {mean: 140 kbit/s, sigma: 0.5}}
  radio: {range: 110 m}

chargers:
  speed: 20 m/s
  move_cost: 7.5 J/m          # 150 W in flight
  hover: 200 W
  capacity: 500 kJ
  refill: 200 W
  transfer: {model: friis, alpha: 4500, beta: 30 m, range: 27 m}

strategy_defaults:
  clusters: 12

strategies: [none, kmeans, hcm, fcm, every-node, edf, njnp]
baseline: kmeans
