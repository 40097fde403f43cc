"""A program that loads a .mat file, apart from wrsn because a damaged file can crash SciPy's reader.

It unpickles (path, variable or None, most cells, most rows) and pickles (shapes, variables).
"""

import math
import pickle
import sys


def main() -> None:
    from scipy.io import loadmat, whosmat

    path, chosen, most_cells, most_rows = pickle.load(sys.stdin.buffer)
    shapes = {name: shape for name, shape, _ in whosmat(path)}
    names = [name for name in shapes if chosen in (None, name)]
    loaded = {}
    wanted = [shapes[name] for name in names]
    if names and sum(map(math.prod, wanted)) <= most_cells and max(map(max, wanted)) <= most_rows:
        loaded = loadmat(path, variable_names=names, simplify_cells=True)
    pickle.dump((shapes, {name: loaded[name] for name in names if name in loaded}), sys.stdout.buffer)


if __name__ == "__main__":
    main()
