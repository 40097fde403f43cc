name: fcm-vs-kmeans
seeds: 30                     # a count (seeds 0..29) or a list
horizon: 365 d
lifetime: first_death
run_until: lifetime           # or horizon

network:
  field: [200 m, 200 m]       # for generated layouts
  sink: [100 m, 100 m]
  nodes: {layout: uniform, count: 100}        # or {file: nodes.csv}
  battery:
    capacity: 10.8 kJ
    floor: 540 J
    initial: {uniform: [50 %, 100 %]}         # or one value; a percentage is of capacity
  traffic:
    rate: {lognormal: {mean: 7 kbit/s, sigma: 1}}    # arithmetic mean, sigma of ln; or one value, or uniform
  radio:
    range: 45 m               # or unlimited
    transmit: 50 nJ/bit
    receive: 50 nJ/bit
    free_space: 10 pJ/bit/m^2
    multipath: 0.0013 pJ/bit/m^4
    idle: 0.2 mW
  routing: min_energy

chargers:
  count: 1
  depot: [100 m, 100 m]
  speed: 5 m/s
  capacity: 108 kJ            # or unlimited
  move_cost: 1 J/m
  power: 3 W                  # unset by default
  refill: instant             # or a power
  transfer: {model: friis, alpha: 36, beta: 30 m, range: 27 m}   # or {model: contact, received: 5 W}

strategy_defaults:            # shared, so that strategies differ only where they say so
  clusters: 20
  recluster_every: 1 d
  service: center             # or members
  scheduler: urgent

strategies:
  - none
  - kmeans                    # distance alone
  - hcm-unweighted            # with energy and traffic as features: hard clusters
  - fcm-unweighted            # and fuzzy ones
  - hcm                       # the same two, with nodes weighted by urgency
  - fcm
  - kmeans-neediest           # the strongest rival: plain clusters, but it parks at their neediest members
baseline: kmeans              # by default the first strategy that charges
