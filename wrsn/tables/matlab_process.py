"""A program that loads a .mat file, apart from wrsn because a damaged file can crash SciPy's reader.

It reads the pickle of (path, variable or None, most cells) and writes that of (shapes, variables).
"""

import math
import pickle
import sys


def main() -> None:
    from scipy.io import loadmat, whosmat

    path, chosen, most_cells = pickle.load(sys.stdin.buffer)
    shapes = {name: shape for name, shape, _ in whosmat(path)}
    names = [name for name in shapes if chosen in (None, name)]
    loaded = {}
    if names and sum(math.prod(shapes[name]) for name in names) <= most_cells:
        loaded = loadmat(path, variable_names=names, simplify_cells=True)
    pickle.dump((shapes, {name: loaded[name] for name in names if name in loaded}), sys.stdout.buffer)


if __name__ == "__main__":
    main()
