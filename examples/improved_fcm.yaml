# An improved FCM against its fair rivals. With 5 stops for 100 nodes, it matters where they lie.
# wrsn run examples/improved_fcm.yaml --plugin examples/improved_fcm.py
name: improved-fcm
seeds: 20

network:
  nodes: {count: 100}
  battery: {initial: {uniform: [50 %, 100 %]}}
  traffic: {rate: {lognormal: {mean: 7 kbit/s, sigma: 1}}}

chargers: {power: 3 W}

strategy_defaults: {clusters: 5}

strategies:
  kmeans:
  hcm:
  fcm:
  # The new feature alone, for the hard rival too.
  hcm-burden: {from: hcm, features: &more [position, energy, traffic, relay_burden]}
  fcm-burden: {from: fcm, features: *more}
  # The new feature and the kernel.
  improved: {from: fcm, features: *more, method: kernel}
  # The strongest rival, which needs no features at all.
  kmeans-neediest:
baseline: kmeans

report:
  labels: {hcm-burden: HCM with burden, fcm-burden: FCM with burden, improved: Kernel FCM with burden}
