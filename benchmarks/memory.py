"""Peak memory of the command line."""

import tables
from cases import MODEL
from measure import MILLION, OUT, WORK, heading, peak, row


def line(name, millions, *arguments):
    path = tables.mixed(millions * MILLION)
    taken, megabytes = peak(*(path if part == "DATA" else part for part in arguments))
    row(name, f"{millions}M", f"{taken:.1f}", str(megabytes))


def memory():
    heading("Peak memory of the command line", "command", "rows", "seconds", "peak MB")
    limit, database = ("--memory-limit", "500MB"), WORK / "memory.duckdb"
    label = "--target", "label"
    line("train --auto", 10, "train", "DATA", *label, "--model", MODEL, "--auto")
    for millions in (30, 100):
        line("train", millions, "train", "DATA", *label, "--model", MODEL)
        line("predict, all columns kept", millions, "predict", MODEL, "DATA", "--output", OUT)
    line("predict --reasons 3", 30, "predict", MODEL, "DATA", "--output", OUT, "--reasons", 3)
    line("evaluate, 500 MB limit", 30, "evaluate", MODEL, "DATA", *limit)
    line("tune over 2 folds, 500 MB limit", 30, "tune", "DATA", *label, "--alpha", 1, "--folds", 2, *limit)
    line("report, 500 MB limit", 30, "report", MODEL, "DATA", "--output", WORK / "r.html", *limit)
    line("drift, 500 MB limit", 30, "drift", MODEL, "DATA", *limit)
    with tables.quiet(database) as con:
        con.read_parquet(str(tables.mixed(30 * MILLION))).create("t")
    line("score in place, 500 MB limit", 30, "score", MODEL, "t", "--db", database, *limit)
