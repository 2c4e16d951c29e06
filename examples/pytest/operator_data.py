"""Writes examples/operators/data, the inputs and expected outputs of the operators' cases. It does not use davsim."""

from pathlib import Path

import numpy as np
import reference

DATA = Path(__file__).parents[1] / "operators" / "data"


def write_mx_quant(random: np.random.Generator) -> None:
    """Two tiles high, with rows of very different sizes and a short last group."""
    x = (random.standard_normal((2, 9, 70)) * 2.0 ** random.integers(-6, 8, (2, 9, 1))).astype(np.float16)
    np.save(DATA / "x.npy", x)
    rows = x.reshape(-1, 70).astype(np.float32)
    results = {"e4m3_ocp": reference.mx(rows, reference.E4M3), "e2m1_nv": reference.mx(rows, reference.E2M1, "nv")}
    for name, (y, scale) in results.items():
        y.tofile(DATA / f"y_{name}.bin")
        scale.tofile(DATA / f"scale_{name}.bin")


def write_grouped_matmul(random: np.random.Generator) -> None:
    """Ragged in n and k, with an empty group. Small whole numbers sum exactly in any order."""
    a = random.integers(-7, 8, (37, 136)).astype(np.float32)
    b = random.integers(-7, 8, (3, 130, 136)).astype(np.float32)
    a_scales = random.uniform(0.1, 4, (37, 2)).astype(np.float32)
    b_scales = random.uniform(0.1, 4, (3, 2, 2)).astype(np.float32)
    np.save(DATA / "a.npy", reference.E4M3.encode(a))
    np.save(DATA / "b.npy", reference.E4M3.encode(b))
    np.save(DATA / "a_scales.npy", a_scales)
    np.save(DATA / "b_scales.npy", b_scales)
    np.save(DATA / "product.npy", reference.grouped_matmul(a, b, a_scales, b_scales, [3, 0, 34]))


if __name__ == "__main__":
    write_mx_quant(np.random.default_rng(1))
    write_grouped_matmul(np.random.default_rng(2))
