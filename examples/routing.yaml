# One way of charging under three routing rules, of which greedy.py beside this file is one.
name: routing
seeds: 5
horizon: 180 d

network:
  nodes: {layout: uniform, count: 100}
  battery: {initial: {uniform: [50 %, 100 %]}}
  traffic: {rate: {lognormal: {mean: 7 kbit/s, sigma: 1}}}

strategies:
  fcm: {}
  fcm-greedy: {from: fcm, routing: greedy, reroute_every: 30 d}
  fcm-priced: {from: fcm, routing: priced}
