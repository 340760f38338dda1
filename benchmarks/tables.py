"""Generated parquet files, cached in benchmarks/data. Each has a text column `label`."""

from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

FOLDER = Path(__file__).with_name("data")
CHUNK_CELLS = 16_000_000
COUNTS = [f"n{i}" for i in range(15)]


def quiet(path=":memory:"):
    """A connection that draws no progress bar among the results."""
    con = duckdb.connect(path)
    con.execute("SET enable_progress_bar = false").fetchall()
    return con


def _cached(name, rows, width, chunk):
    """`chunk(rng, rows)` gives columns; the file is written piece by piece."""
    path = FOLDER / f"{name}-{rows}.parquet"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        rng, step = np.random.default_rng(0), max(CHUNK_CELLS // width, 1)
        batches = (pa.record_batch(chunk(rng, min(step, rows - start))) for start in range(0, rows, step))
        reader = pa.RecordBatchReader.from_batches(pa.record_batch(chunk(rng, 1)).schema, batches)
        draft = path.with_suffix(".draft")
        quiet().from_arrow(reader).write_parquet(str(draft))
        draft.rename(path)
    return path


def _words(stem, codes, count):
    return pa.array([f"{stem}-{i}" for i in range(count)]).take(codes)


def _levels(rng, stem, count, k):
    """A few common levels and a tail of rare ones, whose order shifts with the class."""
    rank = np.minimum(rng.geometric(min(0.6, 3 / count), len(k)) - 1, count - 1)
    return _words(stem, (rank + k * (rng.random(len(k)) < 0.3)) % count, count)


def mixed(rows):
    """Like a census: 7 numeric and 8 categorical features, and two classes."""

    def chunk(rng, n):
        k = (rng.random(n) < 0.25).astype(int)
        sizes = {
            "work": 8,
            "school": 16,
            "family": 7,
            "job": 14,
            "role": 6,
            "group": 5,
            "sex": 2,
            "country": 41,
        }
        return {
            "age": rng.normal(37 + 7 * k, 13 - 3 * k).clip(17, 90).astype("int32"),
            "sample_weight": rng.lognormal(12, 0.5, n).astype("int32"),
            "years": rng.binomial(16, 0.6 + 0.12 * k).astype("int32"),
            "gain": ((rng.random(n) < 0.04 + 0.17 * k) * rng.integers(1, 120, n) ** 2).astype("int32"),
            "loss": ((rng.random(n) < 0.03 + 0.07 * k) * rng.integers(10, 100, n) * 30).astype("int32"),
            "hours": np.where(rng.random(n) < 0.5, 40, rng.normal(38 + 9 * k, 14))
            .clip(1, 99)
            .astype("int32"),
            "spend": rng.lognormal(4 + 0.3 * k, 0.8).round(2),
            **{name: _levels(rng, name, count, k) for name, count in sizes.items()},
            "label": pa.array(["low", "high"]).take(k),
        }

    return _cached("mixed", rows, 16, chunk)


def numeric(rows, columns=12, classes=7):
    """Like sensor readings: doubles only."""
    centres = np.random.default_rng(1).normal(0, 2 / columns**0.5, (columns, classes))

    def chunk(rng, n):
        k = rng.integers(0, classes, n)
        return {f"x{i}": rng.normal(centres[i, k], 1) for i in range(columns)} | {
            "label": _words("c", k, classes)
        }

    return _cached(f"numeric-{columns}x{classes}", rows, columns, chunk)


def varied(rows, columns=15, classes=2):
    """Like `mixed` in any shape: levels and numbers by turns, the numbers both whole and not."""
    centres = np.random.default_rng(1).normal(0, 2 / columns**0.5, (columns, classes))
    sizes = 8, 16, 7, 14, 6, 5, 2, 41

    def column(rng, i, k):
        if i % 2 == 0:
            return _levels(rng, f"x{i}", sizes[i // 2 % len(sizes)], k)
        values = rng.normal(40 + 10 * centres[i, k], 10)
        return values.round(2) if i % 14 == 1 else values.astype("int32")

    def chunk(rng, n):
        k = rng.integers(0, classes, n)
        return {f"x{i}": column(rng, i, k) for i in range(columns)} | {"label": _words("c", k, classes)}

    return _cached(f"varied-{columns}x{classes}", rows, columns, chunk)


def counts(rows):
    """Like tallies of events: small whole numbers, and two classes."""
    rates = np.random.default_rng(1).lognormal(1, 0.2, (len(COUNTS), 2))

    def chunk(rng, n):
        k = rng.integers(0, 2, n)
        tallies = {name: rng.poisson(rate[k]).astype("int32") for name, rate in zip(COUNTS, rates)}
        return tallies | {"label": _words("c", k, 2)}

    return _cached("counts", rows, 16, chunk)


def many_levels(rows, levels=100_000):
    def chunk(rng, n):
        code = rng.integers(0, levels, n)
        k = (rng.random(n) < 0.1 + 0.5 * (code % 7 == 0)).astype(int)
        return {"shop": _words("shop", code, levels), "x": rng.normal(k, 2), "label": _words("c", k, 2)}

    return _cached(f"levels-{levels}", rows, 16, chunk)


def documents(rows, vocabulary=30_000):
    """Messages of about 15 words, with capitals and punctuation."""
    letters = np.random.default_rng(1).choice(list("abcdefghiklmnoprstuwy"), (vocabulary, 9))
    words = ["".join(word[: 2 + int(np.log(2 + i) * 0.7)]) for i, word in enumerate(letters)]
    written = pa.array([*words, *(word.title() for word in words), *(word + "," for word in words)])

    def chunk(rng, n):
        k, lengths = rng.integers(0, 2, n), rng.integers(5, 26, n)
        rank = (vocabulary ** rng.random(lengths.sum())).astype(int) - 1
        rank = (rank + np.repeat(k, lengths) * (rng.random(len(rank)) < 0.2)) % vocabulary
        dress = rng.choice(3, len(rank), p=[0.8, 0.1, 0.1]) * vocabulary
        lists = pa.ListArray.from_arrays(
            np.append(0, lengths.cumsum()).astype("int32"), written.take(rank + dress)
        )
        return {"message": pc.binary_join(lists, " "), "label": _words("c", k, 2)}

    return _cached("documents", rows, 32, chunk)


def as_csv(path):
    target = path.with_suffix(".csv")
    if not target.exists():
        quiet().read_parquet(str(path)).write_csv(str(target))
    return target


def warm(path):
    """Reads a file, so that the side that goes first does not pay for the disk."""
    with open(path, "rb") as file:
        while file.read(1 << 24):
            pass
