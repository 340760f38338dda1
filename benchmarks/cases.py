"""One table and one family on both sides, through each interface. Every method gives cells of a row."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import peer
import tables
from measure import HERE, OUT, WORK, cell, cli, python, race, seconds, timed
from peer_families import PEERS

import sqlnb


class Family(NamedTuple):
    table: Callable
    keywords: dict
    flags: list


def by_column(table, columns, name):
    return Family(table, {"family": dict.fromkeys(columns, name)}, [f"--family={c}={name}" for c in columns])


FAMILIES = {
    "gaussian": Family(tables.mixed, {}, []),
    "kde": Family(tables.mixed, {"numeric": "kde"}, ["--numeric=kde"]),
    "binned": Family(tables.mixed, {"numeric": "binned"}, ["--numeric=binned"]),
    "poisson": by_column(tables.counts, tables.COUNTS, "poisson"),
    "multinomial": by_column(tables.documents, [peer.TEXT], "multinomial"),
    "complement": by_column(tables.documents, [peer.TEXT], "complement"),
    "bernoulli": by_column(tables.documents, [peer.TEXT], "bernoulli"),
    "auto": Family(tables.mixed, {"auto": True}, ["--auto"]),
}
MODEL, PICKLE = WORK / "model.json", WORK / "model.pickle"
script = partial(python, HERE / "peer_script.py")


class Case:
    """`read(columns)` gives the peer its Arrow table, and `how` goes to `timed`. Fit or train comes first."""

    def __init__(self, data, family="gaussian", *, read=None, rival=None, con=None, **how):
        self.data, self.family, self.con, self.how = data, family, con, how
        self.read, self.rival = read or partial(peer.read, data), rival or PEERS[family]
        if read is None:
            tables.warm(data)

    def _fit(self):
        model = sqlnb.fit(self.data, "label", con=self.con, **FAMILIES[self.family].keywords)
        assert model.fitted.fits  # the parameters, which are otherwise left until they are first used
        return model

    def fit(self, target=0, **limit):
        mine, self.model = timed(self._fit, **self.how)
        theirs, self.peer = timed(lambda: self.rival().fit(self.read(None), "label"), **self.how)
        return cell(mine, theirs, target, **limit)

    def predict(self, target=0):
        mine = seconds(lambda: self.model.predict_to(self.data, OUT, keep=[], con=self.con), **self.how)
        self.predicting = seconds(
            lambda: self.peer.predict_to(self.read(self.peer.features), OUT), **self.how
        )
        return cell(mine, self.predicting, target)

    def evaluate(self, target=0):
        mine = partial(self.model.evaluate, self.data, con=self.con)
        return race(mine, lambda: self.peer.evaluate(self.read(None)), target, **self.how)

    def three(self, fit=0, predict=0, evaluate=0):
        return self.fit(fit), self.predict(predict), self.evaluate(evaluate)

    def exported(self, target=0):
        """Against the peer's `predict`: neither side has a process to start."""
        return cell(run_sql(self.model.export_sql("rows", keep=[]), self.data), self.predicting, target)

    def cli_train(self, target=0):
        options = FAMILIES[self.family].flags
        mine = partial(cli, "train", self.data, "--target", "label", "--model", MODEL, *options)
        return race(mine, partial(script, "train", PICKLE, self.data, self.family), target, **self.how)

    def cli_predict(self, target=0):
        mine = partial(cli, "predict", MODEL, self.data, "--keep-none", "--output", OUT)
        return race(mine, partial(script, "predict", PICKLE, self.data, OUT), target, **self.how)

    def cli_evaluate(self, target=0):
        mine = partial(cli, "evaluate", MODEL, self.data)
        return race(mine, partial(script, "evaluate", PICKLE, self.data), target, **self.how)


def run_sql(sql, path):
    """The seconds to write to parquet a query over `rows`, a view of the file."""
    with tables.quiet() as con:
        con.read_parquet(str(path)).create_view("rows")
        return seconds(lambda: con.sql(sql).write_parquet(str(OUT)))
