# More drain than any charger can make up for, and a count of the dead at a set time.
# `triage` is told that time, 20 h, and leaves its survivors nearly empty. The second horizon shows what follows.
name: overload
seeds: 10
horizon: 20 h
run_until: horizon
metrics: [dead_nodes]
bound: true                   # adds dead_bound: no schedule has fewer dead

network:
  field: [500 m, 500 m]
  nodes: {layout: uniform, count: 200}
  battery: {initial: {uniform: [90 %, 100 %]}}
  drain: {lognormal: {mean: 140 mW, sigma: 0.9}}
  radio: {range: unlimited}

chargers:
  move_cost: 0.2 J/m
  transfer: {model: contact, received: 5 W}

strategies:
  none: {}
  edf: {threshold: 50 %}
  njnp: {threshold: 50 %}
  inma: {threshold: 50 %, refill_first: true}
  triage: {deadline: 20 h}
baseline: inma

sweep: {horizon: [20 h, 24 h]}
