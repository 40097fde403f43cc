"""The route follower, and the schedulers that lay out several visits ahead."""
