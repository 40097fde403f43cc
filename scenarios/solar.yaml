# The main scenario's field with solar panels and small batteries. The sun offers more than the network
# drains, but not where it is needed: the relays near the sink, and nodes in the shade, still need the charger.
name: solar
seeds: 10
horizon: 14 d
run_until: horizon            # the sun brings dead nodes back, so go on through deaths
metrics: [downtime_s, lifetime_s]

network:
  field: [200 m, 200 m]
  nodes: {layout: uniform, count: 100}
  battery:
    capacity: 2 kJ            # hours for a busy relay, and weeks for a leaf
    floor: 100 J
    initial: {uniform: [50 %, 100 %]}
    revive_at: 20 %
  traffic:
    rate: {lognormal: {mean: 10 kbit/s, sigma: 1}}
  harvest:
    peak: 40 mW               # at noon, in full sun. A run starts at midnight
    sunrise: 6 h
    sunset: 18 h
    factor: {uniform: [0.1, 1]}   # from deep shade to full sun, drawn for each node

chargers:
  power: 3 W
  transfer: {model: friis, alpha: 36, beta: 30 m, range: 27 m}

strategy_defaults:
  clusters: 20

strategies: [none, kmeans, hcm, fcm, every-node, edf, njnp]
baseline: kmeans
