"""One HTML file with the script, the style and the runs. It needs no network and no server."""

import base64
import gzip
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from wrsn.common.files import Folder
from wrsn.errors import InputError, Problem
from wrsn.report.explorer.contents import contents_of
from wrsn.report.explorer.window import window_of
from wrsn.simulation import Run, simulate
from wrsn.simulation.recording.run import traced

# The script's modules, each after those that it imports. On the page they are one script.
_MODULES = ("format", "run", "camera", "symbols", "field", "details", "clock", "main")


@dataclass(frozen=True)
class Page:
    """A page that has been written. `notice` says so if it holds only a part of the run."""

    path: Path
    notice: str
    html: str = field(repr=False)

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str:
        size = "width:100%;height:900px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{size}" srcdoc="{escape(self.html)}"></iframe>'


def write_page(
    runs: Sequence[Run],
    out: str | os.PathLike[str],
    start: float | str | None = None,
    end: float | str | None = None,
    inputs: Iterable[Path] = (),
) -> Page:
    """Writes the page of one run, or of two on the same network.

    `inputs` are files that it must not replace.
    """
    first, last = runs[0]._network, runs[-1]._network
    if first.ids != last.ids or (first.positions != last.positions).any():
        raise InputError(Problem("beside", "the runs have other nodes", "Use the same scenario and seed."))
    runs = [_with_trace(run) for run in runs]
    window = window_of(runs, start, end)
    web = files(__package__) / "web"
    sources = [(web / f"{name}.js").read_text("utf-8") for name in _MODULES]
    script = re.sub(r"^import [^;]*;\n|^export ", "", "\n".join(sources), flags=re.MULTILINE)
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(
        (web / "page.html.jinja").read_text("utf-8")
    )
    html = template.render(
        title=f"{first.scenario.name}, seed {first.seed}",
        notice=window.notice,
        style=(web / "style.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(sha256(script.encode()).digest()).decode(),
        contents=base64.b64encode(gzip.compress(contents_of(runs, window), 6, mtime=0)).decode(),
    )
    path = Path(out)
    folder = Folder(path.parent, "explorer", (*first.scenario.inputs(), *inputs))
    folder.write({path.name: html.encode(errors="replace")})
    return Page(path, window.notice, html)


def _with_trace(run: Run) -> Run:
    """The run itself, or else the same run again with a trace."""
    if run._history is None and run._strategy is not None:
        network = run._network
        run = simulate(network.scenario, run._strategy, network.seed, network, trace=True)
    traced(run, "explore")
    return run
