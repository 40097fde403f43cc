"""The ways to place stops other than c-means, which is in ../fcm.py. A strategy names one as its `method`."""
