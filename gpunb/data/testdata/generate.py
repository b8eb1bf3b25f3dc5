"""Writes the files in npy/ and market/ with NumPy and SciPy. Run it in this folder."""
import gzip

import numpy as np
import scipy.io
import scipy.sparse


def values_of(code: str) -> list[complex]:
    if code[0] in "iu":
        limits = np.iinfo(code)
        return [limits.min, -2 if code[0] == "i" else 2, limits.max]
    return {"b": [True, False, True], "f": [-1.5, 2.0**-24, 65504, -np.inf, np.nan], "c": [1 - 2j, 0.5j]}[code[0]]


for code in "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16":
    values = values_of(code)
    np.save(f"npy/{code}.npy", np.array(values, "<" + code))
    if code[1:] != "1":
        np.save(f"npy/{code}-big.npy", np.array(values, ">" + code))

cube = np.arange(24, dtype="<i4").reshape(2, 3, 4)
np.save("npy/cube.npy", cube)
np.save("npy/cube-fortran.npy", np.asfortranarray(cube.astype(">f8")))
for major in 2, 3:
    with open(f"npy/cube-v{major}.npy", "wb") as f:
        np.lib.format.write_array(f, cube, (major, 0))
with gzip.GzipFile("npy/cube-gzip.npy", "wb", mtime=0) as f:
    np.save(f, cube)
np.save("npy/scalar.npy", np.int32(7))
np.save("npy/empty.npy", np.zeros((2, 0, 3), "<i4"))

np.save("npy/object.npy", np.array([1, "a"], object))
np.save("npy/string.npy", np.array(["a", "bc"]))
np.save("npy/bytes.npy", np.array([b"a"]))
np.save("npy/structured.npy", np.zeros(2, [("x", "f4"), ("shape", "i4")]))
np.save("npy/datetime.npy", np.array(["2024-01-02"], "M8[D]"))
np.save("npy/longdouble.npy", np.zeros(1, np.longdouble))
np.savez("npy/archive.npz", cube=cube)

# Beside each matrix is what SciPy reads from its file.
rng = np.random.default_rng(1)
for field in "real", "integer", "pattern":
    for symmetry in "general", "symmetric", "skew-symmetric":
        shape = (4, 6) if symmetry == "general" else (5, 5)
        a = rng.integers(-9, 10, shape) * (rng.random(shape) < 0.5)
        a = a / 7 if field == "real" else a
        if symmetry != "general":
            a = a + a.T if symmetry == "symmetric" else a - a.T
        for layout, matrix in ("coordinate", scipy.sparse.coo_array(a)), ("array", a):
            if field == "pattern" and layout == "array":
                continue
            name = f"market/{layout}-{field}-{symmetry}"
            scipy.io.mmwrite(name + ".mtx", matrix, field=field, symmetry=symmetry)
            np.save(name + ".npy", scipy.sparse.coo_array(scipy.io.mmread(name + ".mtx", spmatrix=False)).toarray().astype("<f8"))
