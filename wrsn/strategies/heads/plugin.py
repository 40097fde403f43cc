"""A user's rule for cluster heads: an object with `elect(view)`."""

import numpy as np

from wrsn.errors import RunError
from wrsn.strategies.heads.rule import Elected, ElectionView, HeadRule
from wrsn.values.model import KeysInResults
from wrsn.values.plugin import Code, Plugin, PluginKeys, describe_parameters


class PluginHeads(HeadRule, Plugin):
    class Keys(PluginKeys, HeadRule.Keys):
        pass

    def __init__(self, keys: Keys, code: Code) -> None:
        super().__init__(keys)
        self._theirs = code(**keys.fresh_parameters())
        if not hasattr(self._theirs, "elect"):
            raise RunError("a rule for heads needs the method elect(view). Give it one.")

    def elect(self, view: ElectionView) -> Elected:
        answer, count = self._theirs.elect(view), len(view.alive)
        heads = np.asarray(sorted(answer) if isinstance(answer, set) else answer)
        if heads.dtype == bool and heads.shape == (count,):
            heads = np.flatnonzero(heads)
        if heads.ndim != 1 or (len(heads) and heads.dtype.kind not in "iu"):
            raise RunError(
                f"elect() gave {answer!r:.60}. Give the heads' rows, or True or False for each of the"
                f" {count} nodes."
            )
        for node in heads.tolist():
            if not (0 <= node < count and view.alive[node]):
                raise RunError(f"elect() chose {node}, which is no live node. Choose where view.alive holds.")
        return Elected(np.unique(heads).astype(np.intp))

    @classmethod
    def describe_heads(cls, keys: KeysInResults) -> str:
        return f"chosen by the rule {keys.value('heads')}{describe_parameters(keys)}"
