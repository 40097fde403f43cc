"""The rules that elect cluster heads, a file for each."""

from wrsn.strategies.heads.leach import Leach
from wrsn.strategies.heads.leach_c import LeachC
from wrsn.strategies.heads.richest import Richest
from wrsn.strategies.heads.rule import HeadRule
from wrsn.strategies.heads.sep import Sep
from wrsn.values.model import by_name

HEAD_RULES: dict[str, type[HeadRule]] = by_name(Leach, Sep, LeachC, Richest)
