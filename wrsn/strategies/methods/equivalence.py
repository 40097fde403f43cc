"""The classes of a fuzzy equivalence relation, each with its weighted center."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from wrsn import clustering
from wrsn.common.arrays import Floats, Indices
from wrsn.common.model import Conflict, KeysInResults
from wrsn.common.quantities import Number, one_message, one_of
from wrsn.strategies.fcm import Features, Partition
from wrsn.strategies.methods.clustered import Clustered

# Added to every weight, so that a class of weightless nodes gets its plain mean.
_FEATHER = 1e-100


class EquivalenceClasses(Clustered):
    name = "equivalence"
    method_words = "fuzzy equivalence ({similarity} similarity, cut: {cut})"

    class Keys(Clustered.Keys):
        similarity: one_of(clustering.SIMILARITIES) = Field(  # type: ignore[valid-type]
            default="euclidean", description="The method `equivalence` compares two nodes by this measure."
        )
        cut: Annotated[
            Annotated[Number, Field(ge=0, le=1)] | Literal["finest", "f_statistic"],
            one_message("a level from 0 to 1, finest, or f_statistic", ("finest", "f_statistic")),
        ] = Field(
            default="finest",
            description="The method `equivalence` cuts its relation at this level λ. `finest` takes the cut"
            " with the most classes up to `clusters`, and `f_statistic` lets that statistic choose.",
        )

    keys: Keys

    def partition(self, features: Features, count: int) -> Partition:
        labels = self._classes(features.points, count)
        memberships = (labels[:, None] == np.arange(labels.max() + 1)).astype(float)
        shares = memberships * (features.weights[:, None] + _FEATHER)
        centers, places = (
            shares.T @ rows / shares.sum(axis=0)[:, None]
            for rows in (features.points, features.nodes.positions)
        )
        return Partition(centers, places, memberships.view, features.weights)

    def _classes(self, points: Floats, count: int) -> Indices:
        cut = self.keys.cut
        if len(points) == 1 or (count == 1 and isinstance(cut, str)):
            return np.zeros(len(points), np.intp)
        cuts: dict[Any, dict[str, Any]] = {"finest": {"clusters": count}, "f_statistic": {"most": count}}
        return clustering.fuzzy_equivalence(
            points - points.min(axis=0),  # some similarities take no negative values
            standardize="none",
            similarity=self.keys.similarity,
            **cuts.get(cut, {"level": cut}),
        ).labels

    @classmethod
    def used_keys(cls, given: Mapping[str, Any]) -> set[str]:
        used = super().used_keys(given)
        return used if isinstance(given["cut"], str) else used - {"clusters"}

    @classmethod
    def conflicts(cls, keys: Keys) -> Iterator[Conflict]:
        if keys.similarity == "correlation" and len(keys.features) < 2:
            yield Conflict("similarity", "correlation needs more than x and y", "Add a feature.")

    @classmethod
    def describe_method(cls, keys: KeysInResults) -> str:
        return super().describe_method(keys).replace("f_statistic", "F statistic")

    @classmethod
    def describe_count(cls, keys: KeysInResults) -> str:
        match keys.value("clusters"):
            case None:
                return "the classes"
            case str():
                return super().describe_count(keys)
        return f"up to {super().describe_count(keys)}"
