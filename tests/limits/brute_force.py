"""Random small matrices, and plain iteration that shares no code with the package."""

from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx
from scipy.linalg import block_diag
from scipy.sparse import block_diag as sparse_block_diag


def without_empty(matrix):
    return matrix[matrix.any(axis=1)][:, matrix.any(axis=0)]


def scattered(random):
    shape = random.integers(2, 9, size=2)
    return random.random(shape) < random.uniform(0.15, 0.7)


def stacked(random):
    """Blocks of one growth, each holding some columns of earlier ones: every hull point touches."""
    height, width = [(1, 1), (1, 2), (2, 1), (2, 3), (1, 3)][random.integers(5)]
    sizes = random.choice([1, 1, 1, 2, 3], size=random.integers(2, 7))
    pieces = [np.kron(np.eye(k) + np.eye(k, k=1), np.ones((height, width))) for k in sizes]
    for piece in pieces:
        piece[-1, 0] = 1
    matrix = block_diag(*pieces) > 0
    below = np.arange(matrix.shape[1]) < matrix.argmax(axis=1)[:, None]
    return matrix | below & (
        random.random(matrix.shape) < random.uniform(0.1, 0.8) / height / width
    )


def specialists(random):
    """Rows with a few columns of their own, above a common core."""
    core = scattered(random)
    own = block_diag(*(np.ones((1, random.integers(4))) for _ in core))
    return np.hstack([core, own]) > 0


def copies(random):
    piece = without_empty(random.random((3, 3)) < 0.6)
    matrix = block_diag(piece, piece, *([scattered(random)] * random.integers(2)))
    return np.vstack([matrix, random.random((random.integers(2), matrix.shape[1])) < 0.7]) > 0


def nested(random):
    return np.arange(9) < random.integers(1, 10, size=random.integers(1, 8))[:, None]


def random_matrices(count, seed):
    random = np.random.default_rng(seed)
    kinds = [scattered, stacked, specialists, copies, nested, stacked]
    matrices = (without_empty(kinds[k % len(kinds)](random)) for k in range(count))
    return [random.permutation(random.permutation(m), axis=1) * 1 for m in matrices if m.size]


def fcm_logs(matrices, checkpoints):
    """For each matrix, unnormalised (log F, log Q) at each checkpoint of Eq. 13.

    The matrices run side by side.
    """
    whole = sparse_block_diag(matrices, format="csr")
    whole.eliminate_zeros()
    by_column = whole.tocsc()
    logs = np.zeros(whole.shape[0])
    row_ends, column_ends = np.cumsum([matrix.shape for matrix in matrices], axis=0)[:-1].T
    found = []
    for step in range(max(checkpoints) + 1):
        columns = -np.logaddexp.reduceat(-logs[by_column.indices], by_column.indptr[:-1])
        if step in checkpoints:
            found.append(zip(np.split(logs, row_ends), np.split(columns, column_ends), strict=True))
        logs = np.logaddexp.reduceat(columns[whole.indices], whole.indptr[:-1])
    return list(zip(*found, strict=True))


def fcm_leaps(matrix, row_growths, checkpoints):
    """(log F, log Q), less growth^n, after about 4^k sweeps for each checkpoint k.

    Scales between blocks can settle as slowly as 1/log n, which plain iteration never reaches. So
    h sweeps are taken in one implicit step: F' = F · exp(h · (sweep(F')/(growth · F') − 1)).
    """
    size, found = len(matrix), []
    with ctx.workprec(3 * max(checkpoints) + 100):
        growths = [arb(growth.numerator) / growth.denominator for growth in row_growths]
        logs = gain = np.array([arb(0)] * size)
        for k in range(max(checkpoints) + 1):
            start, logs = logs, logs + gain
            for _ in range(100):
                inverse = np.exp(-logs)
                complexity = 1 / (inverse @ matrix)
                shares = arb_mat((inverse[:, None] * matrix * complexity).tolist())
                swept = (matrix @ complexity) * inverse
                jacobian = np.array((shares * shares.transpose()).tolist()) - np.diag(swept)
                inertia = np.array(growths) / 4**k
                residual = swept - growths - inertia * (logs - start)
                system = arb_mat((np.diag(inertia) - jacobian).tolist())
                step = system.solve(arb_mat(size, 1, list(residual)), algorithm="approx").entries()
                length = max(abs(float(entry)) for entry in step)
                logs = np.array([entry.mid() for entry in logs + np.array(step) / max(1, length)])
                if length < 2.0 ** -(k + 20):
                    break
            gain = np.array([entry.mid() for entry in logs - start])
            if k in checkpoints:
                complexity = 1 / (np.exp(-logs) @ matrix)
                found.append((logs.astype(float), np.log(complexity).astype(float)))
    return found


def mem_integers(matrix, checkpoints):
    """Unnormalised (F, Q) at each checkpoint of Eq. 3."""
    rows = [np.flatnonzero(row).tolist() for row in matrix]
    columns = [np.flatnonzero(column).tolist() for column in matrix.T]
    fitness, found = [1] * len(rows), []
    for step in range(max(checkpoints) + 1):
        complexity = [min(map(fitness.__getitem__, column)) for column in columns]
        if step in checkpoints:
            found.append((fitness, complexity))
        fitness = [sum(map(complexity.__getitem__, row)) for row in rows]
    return found


def positions(names):
    return [int(name) - 1 for name in names]


def mean_one(values):
    total = sum(values)
    return [Fraction(value) * len(values) / total for value in values]
