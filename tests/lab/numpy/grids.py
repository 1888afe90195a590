"""Saves grids in all of NumPy's forms (save FOLDER), and checks CopyGrids.java's copies (check FOLDER)."""
import itertools
import pathlib
import pickle
import sys

import numpy

SHAPE = (5, 7, 4, 3)
TYPES = dict(BYTE="i1", SHORT="i2", INT="i4", LONG="i8", FLOAT16="f2", FLOAT="f4", DOUBLE="f8")
FORMS = list(itertools.product(TYPES, (1, 2, 3), ("little", "big"), "CF"))
WRONG = {
    "shape": lambda file: numpy.save(file, numpy.zeros(SHAPE[::-1])),
    "float32": lambda file: numpy.save(file, numpy.zeros(SHAPE, "f4")),
    "complex128": lambda file: numpy.save(file, numpy.zeros(SHAPE, complex)),
    "pickled": lambda file: numpy.save(file, numpy.zeros(SHAPE, object)),
    "objects": lambda file: pickle.dump(numpy.zeros(SHAPE), file),
    "records": lambda file: numpy.save(file, numpy.zeros(SHAPE, [("x", "f8")])),
    "archive": lambda file: numpy.savez(file, numpy.zeros(SHAPE)),
    "short": lambda file: (numpy.save(file, numpy.zeros(SHAPE)), file.truncate(1000)),
}


def grid(type_name):
    dtype = numpy.dtype(TYPES[type_name])
    return numpy.frombuffer(numpy.random.default_rng(1).bytes(420 * dtype.itemsize), dtype).reshape(SHAPE)


def name(form):
    return "-".join(map(str, form)) + ".npy"


def save(folder):
    for form in FORMS:
        type_name, version, byte_order, order = form
        array = grid(type_name)
        if byte_order != sys.byteorder:
            array = array.byteswap().view(array.dtype.newbyteorder())
        with open(folder / name(form), "wb") as file:
            numpy.lib.format.write_array(file, array.copy(order), (version, 0))
    for cause, write in WRONG.items():
        with open(folder / f"DOUBLE-{cause}.npy", "wb") as file:
            write(file)


def check(folder):
    for form in FORMS:
        copy, original = numpy.load(folder / name(form)), grid(form[0])
        assert (copy.shape, copy.dtype, copy.tobytes()) == (SHAPE, original.dtype, original.tobytes()), form
    for cause in WRONG:
        reason = (folder / f"DOUBLE-{cause}.npy.txt").read_text().split(".npy: ")[1]
        assert cause in reason, reason
    print(f"NumPy reads back {len(FORMS)} forms of file, and {len(WRONG)} wrong ones are refused")


{"save": save, "check": check}[sys.argv[1]](pathlib.Path(sys.argv[2]))
