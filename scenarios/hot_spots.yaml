# The main scenario's field with lighter traffic, and hot spots that come and go. Need moves about, so
# stops that follow it should beat stops placed by position alone.
name: hot-spots
seeds: 30
horizon: 365 d

network:
  field: [200 m, 200 m]
  nodes: {layout: uniform, count: 100}
  battery:
    initial: {uniform: [50 %, 100 %]}
  traffic:
    rate: {lognormal: {mean: 4 kbit/s, sigma: 0.5}}
    hot_spots:
      every: 2 d              # on average
      duration: 2 d
      radius: 30 m
      factor: 10

chargers:
  power: 3 W
  transfer: {model: friis, alpha: 36, beta: 30 m, range: 27 m}

strategy_defaults:
  clusters: 10

strategies: [none, kmeans, hcm, fcm, every-node, edf, njnp]
baseline: kmeans
