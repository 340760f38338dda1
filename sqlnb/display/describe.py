"""A model in words and tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sqlnb.core.fitted import Fitted
from sqlnb.data.values import spell
from sqlnb.display.blocks import Block, Table, amount
from sqlnb.families import Binned, Categorical, Counted, Feature, Fit, Text

_CLASSES_SHOWN = 8
_LINES_SHOWN = 12
_FEATURES_SHOWN = 60
_BAR = 24


def headline(fitted: Fitted) -> str:
    counts, kind = fitted.counts, "--auto" if fitted.spec.offsets else f"alpha {fitted.spec.alpha:g}"
    skipped = (
        f" ({counts.skipped:,} skipped for no label{' or weight' * bool(fitted.spec.weight)})"
        if counts.skipped
        else ", none skipped"
    )
    return (
        f"Model of {fitted.spec.target.name} ({kind}): {len(fitted.classes):,} classes, {counts.rows:,} rows"
        f" used{skipped}."
    )


def role(fitted: Fitted, feature: Feature) -> str:
    if not feature.weight:
        return "only in pairs"
    size = len(fitted.counts.features[feature.name].values)
    detail = f", weight {feature.weight:.3g}" if feature.weight != 1 else ""
    if isinstance(feature, Binned):
        return f"pair, {feature.size:,} cells" if len(feature.axes) > 1 else f"binned, {feature.size:,} bins"
    unit = "levels" if isinstance(feature, Categorical) else "words" if isinstance(feature, Text) else None
    return feature.family + (f", {size:,} {unit}" if unit else "") + detail


def training(fitted: Fitted) -> list[Block]:
    """What `train` prints."""
    roles = [[feature.name, role(fitted, feature)] for feature in fitted.spec.features]
    if len(roles) > _FEATURES_SHOWN:
        roles[_FEATURES_SHOWN:] = [["...", f"{len(roles) - _FEATURES_SHOWN:,} more; see show --all"]]
    roles += [[name, f"left out: {reason}"] for name, reason in fitted.notes.left_out.items()]
    blocks: list[Block] = [headline(fitted), Table(["column", "role"], roles)]
    if figures := fitted.notes.held_out:
        rows = [[name, found["accuracy"], found["log_loss"]] for name, found in figures.items()]
        blocks.append(Table(["cross-validated", "accuracy", "log loss"], rows))
    return blocks


def model(fitted: Fitted, *, everything: bool = False) -> list[Block]:
    """What `show` prints. Of many classes, levels or features, only the commonest or first."""
    size, weights = len(fitted.classes), fitted.counts.weights
    names = [spell(label) for label in fitted.classes]

    def commonest(count: int) -> list[int]:
        return sorted(np.argsort(-weights, kind="stable")[: None if everything else count].tolist())

    listed, shown = commonest(30), commonest(_CLASSES_SHOWN)
    priors = Table(
        ["class", "rows", "prior"], [[names[k], amount(weights[k]), float(fitted.prior[k])] for k in listed]
    )
    blocks: list[Block] = [headline(fitted), priors, *decision(fitted)]
    fits = [fit for fit in fitted.fits if fit.feature.weight]
    for fit in fits[: None if everything else _FEATURES_SHOWN]:
        lines = [[label, *values[shown].tolist()] for label, values in fit.feature.summary(fit).items()]
        if len(lines) > _LINES_SHOWN + 1 and not everything:
            lines[_LINES_SHOWN:] = [[f"... {len(lines) - _LINES_SHOWN:,} more", *[None] * len(shown)]]
        blocks.append(Table([f"{fit.feature.name} ({_caption(fit)})", *(names[k] for k in shown)], lines))
    if fitted.notes.left_out:
        blocks.append(Table(["left out", "reason"], list(fitted.notes.left_out.items())))
    if len(shown) < size or (len(fits) > _FEATURES_SHOWN and not everything):
        blocks.append("Some classes or features are not shown; show --all has them.")
    return blocks + [f"Warning: {warning}" for warning in fitted.notes.warnings]


def as_dict(fitted: Fitted, *, tables: bool = False) -> dict[str, Any]:
    """What `train --json` and, with the tables, `show --json` print."""
    names, counts, notes = [spell(label) for label in fitted.classes], fitted.counts, fitted.notes
    found = {
        "target": fitted.spec.target.name,
        "rows": counts.rows,
        "skipped": counts.skipped,
        "alpha": fitted.spec.alpha,
        "classes": list(fitted.classes),
        "priors": dict(zip(names, fitted.prior.tolist())),
        "threshold": fitted.decision.threshold if fitted.decision else None,
        "features": {feature.name: feature.family for feature in fitted.spec.features if feature.weight},
        "left_out": notes.left_out,
        "warnings": notes.warnings,
        "cross_validated": notes.held_out,
    }
    if tables:
        found["tables"] = {
            fit.feature.name: {
                line: dict(zip(names, values.tolist())) for line, values in fit.feature.summary(fit).items()
            }
            for fit in fitted.fits
        }
    return found


def ranking(columns: Mapping[str, Sequence[Any]]) -> list[Block]:
    top = max([*columns["importance"], 1e-9])
    rows = [[name, family, round(bits, 4), bar(bits / top)] for name, family, bits in zip(*columns.values())]
    return [
        "How far each feature alone moves a typical row from the prior:",
        Table(["feature", "family", "bits", ""], rows),
    ]


def _caption(fit: Fit) -> str:
    feature = fit.feature
    if isinstance(feature, Counted) and feature.refinement:
        return "points"
    return feature.family + (f", weight {feature.weight:.3g}" if feature.weight != 1 else "")


def decision(fitted: Fitted) -> list[Block]:
    if (rule := fitted.decision) is None:
        return []
    if rule.threshold is None:
        return ["The prediction is the class of least expected cost, under a saved cost matrix."]
    return [
        f"The prediction is {spell(fitted.classes[rule.positive])} where its probability is"
        f" {rule.threshold:.4g} or more."
    ]


def kept_fixed(fitted: Fitted) -> list[Block]:
    """What a change of the counts left as it was."""
    parts: dict[str, list[str]] = {}
    for feature in fitted.spec.features:
        if feature.frozen:
            parts.setdefault(feature.frozen, []).append(feature.name)
    fixed = [
        f"the {what} of {', '.join(names[:6])}{', ...' * (len(names) > 6)}" for what, names in parts.items()
    ]
    if fitted.spec.offsets:
        fixed.append("the weights and corrections of --auto")
    if fitted.spec.target.edges:
        fixed.append("the quantile classes")
    if fitted.decision:
        fixed.append("the saved threshold")
    return [f"Stayed fixed: {'; '.join(fixed)}."] if fixed else []


def bar(share: float, mark: str = "█") -> str:
    return mark * round(_BAR * min(share, 1))


def one_row(lines: Mapping[str, Sequence[object]], predicted: object) -> list[Block]:
    """A bar chart of one row's contributions: the predicted class's, less those of its nearest rival."""
    labels = list(dict.fromkeys(lines["class"]))
    table = np.array(lines["contribution"], dtype=float).reshape(len(labels), -1)
    scores = table.sum(axis=1)
    winner = labels.index(predicted)
    rival = next(k for k in np.argsort(-scores, kind="stable").tolist() if k != winner)
    leads = (table[winner] - table[rival]).clip(-999, 999)
    names = [
        "(prior)" if f is None else f"{f} = {'NULL' if v is None else v}"
        for f, v in zip(lines["feature"], lines["value"])
    ]
    top, mine, theirs = max(np.abs(leads).max(), 1e-9), *(str(labels[k]) for k in (winner, rival))
    rows = [
        [names[i], float(leads[i]), bar(-leads[i] / top / 2).rjust(_BAR // 2) + "|" + bar(leads[i] / top / 2)]
        for i in np.argsort(-leads, kind="stable").tolist()
        if len(leads) <= 25 or abs(leads[i]) >= np.sort(np.abs(leads))[-25]
    ]
    p = np.exp(scores[winner] - np.logaddexp.reduce(scores))
    sides = f"{theirs[:10]} <".rjust(_BAR // 2) + f"|> {mine[:10]}"
    return [
        f"Predicted {mine}, with probability {p:.4f}. Log-odds against {theirs}:",
        Table(["feature", "log-odds", sides], rows),
    ]
