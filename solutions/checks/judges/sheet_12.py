"""Judges for sheet 12: imbalanced classification."""

from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LinearRegression
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake

from ..probes.sheet_12 import trial
from . import training_rows

ONE_IN = 6  # the full-time men that the colleague kept
FALSE_ALARM, MISS = 5, 20  # dollars
STRATIFIED = 5e-7  # a tolerance: the split gives its parts very nearly the same base rate


def _odds_times(probability: Any, factor: float) -> Any:
    return expit(logit(probability) + np.log(factor))


def task_1(given: Given, lazy_accuracy: Any, start_bias: Any) -> None:
    share, rate = given.y_validation.mean(), given.y_train.mean()
    expect.match(
        expect.number(lazy_accuracy, "lazy_accuracy"),
        1 - share,
        "`lazy_accuracy` should be the share of `y_validation` for which 0 is the right answer.",
        (share, "That is the share of part-time men, whom the lazy model gets wrong."),
        (100 * (1 - share), "That is a percentage. Give a share between 0 and 1."),
        *(
            (1 - y.mean(), "Those are the wrong rows. Use `y_validation`.")
            for y in (given.y_train, given.y)
        ),
        rtol=STRATIFIED,
    )
    expect.match(
        expect.number(start_bias, "start_bias"),
        logit(rate),
        "The sigmoid of `start_bias` should be `base_rate`.",
        (rate, "`start_bias` is a probability. The sigmoid comes after the bias, so give a logit."),
        (np.log(rate), "That is the log of the probability. A logit is the log of the odds."),
        (-logit(rate), "Your odds are upside down. A rare class has a negative logit."),
        (expit(rate), "`expit` turns a logit into a probability. You need the other direction."),
        *(
            (logit(y.mean()), "Those are the wrong rows. Use `base_rate`.")
            for y in (given.y_validation, given.y)
        ),
        rtol=STRATIFIED,
    )


def task_2(given: Given, usual: Any, nobody: Any) -> None:
    actual, scores, threshold = trial(given)

    def both(flagged: np.ndarray) -> list[float]:
        return [actual[flagged].mean(), flagged[actual == 1].mean()]

    name, right = "precision_and_recall(...)", both(scores >= threshold)
    expect.match(
        expect.array(usual, name, (2,)),
        right,
        "Precision is the share of the flagged rows that have a 1, and recall is the share of the "
        "1s that are flagged. Use only the three arguments, `threshold` among them.",
        (100 * np.array(right), "Those are percentages. Give shares between 0 and 1."),
        (right[::-1], "Precision and recall are swapped. Precision divides by the number flagged."),
        (
            both(scores > threshold),
            "A probability equal to the threshold is flagged too: use `>=`.",
        ),
    )
    expect.that(
        np.array_equal(np.ravel(nobody), [0, 0]),
        "With a threshold so high that nobody is flagged, both values should be 0. Look at "
        "whether you use `threshold`, and whether you divide by zero.",
    )


def _is_plane(x: np.ndarray, values: np.ndarray) -> bool:
    return np.isfinite(values).all() and LinearRegression().fit(x, values).score(x, values) > 0.9999


def task_3(given: Given, model: Any, outputs: Any, wants_logits: Any) -> None:
    network = expect.network(model, "model")
    expect.that(network.dense and network.dense[-1][0] == 1, "End `model` with one output unit.")
    last = network.dense[-1][1]
    expect.that(
        last != "softmax", "A softmax over one unit is always 1. Use a sigmoid, or a logit."
    )
    expect.that(
        not (wants_logits and last == "sigmoid"),
        "Your loss expects logits, but the model ends in a sigmoid. Remove one of the two.",
    )
    # A model that wraps a trained one may have no loss of its own.
    gives_logits = wants_logits if network.loss else last == "linear"
    expect.that(
        last == ("linear" if gives_logits else "sigmoid"),
        "The output doesn't suit the loss. End with a sigmoid, or end with no activation and "
        "give the loss `from_logits=True`.",
    )
    y, n_train = np.concatenate([given.y_train, given.y_validation]), len(given.y_train)
    found = expect.array(outputs, "model.predict(...)", y.shape)
    p = np.clip(expit(found) if gives_logits else found, 1e-7, 1 - 1e-7)
    losses = -np.log(np.where(y == 1, p, 1 - p))
    # A split can hold out the validation rows only if they were stacked below the training rows.
    everyone = y if training_rows.was_handed(network, y) else given.y
    others = {"the validation rows": given.y_validation, "all the rows": everyone}
    training_rows.refuse_others(network, "model", others, right="x_train")
    loss, rate = losses[n_train:].mean(), given.y_train.mean()
    goal = 0.9 * log_loss(given.y_validation, given.logistic.predict_proba(given.x_validation))
    if loss <= goal:
        return
    expect.that(network.fits or network.steps, "`model` hasn't been trained. Call `fit`.")
    expect.that(
        not _is_plane(given.x_validation, logit(p[n_train:])),
        "With no hidden activation at work, your model is a logistic regression. Add a ReLU layer.",
    )
    expect.that(
        p.mean() < 2 * rate,
        f"Your mean probability is {p.mean():.0%}, where {rate:.0%} work part-time. Train on "
        "`x_train` as it is, with no class weights or resampling. If you did, train for longer.",
    )
    raise Mistake(
        f"Your log loss is {loss:.3f}, and it needs to be {goal:.3f} or less. Train on `x_train` "
        "as it is, with no class weights. If you did, take more steps or a larger learning rate."
    )


def task_4(given: Given, auc: Any, average_precision: Any) -> None:
    y, scores = given.y_validation, given.scores
    for name, value, metric, other in [
        ("auc", auc, roc_auc_score, average_precision_score),
        ("average_precision", average_precision, average_precision_score, roc_auc_score),
    ]:
        expect.match(
            expect.number(value, name),
            metric(y, scores),
            f"`{name}` should come from `{metric.__name__}`, with her `scores` as they are.",
            (metric(y, scores >= 0.5), f"`{name}` comes from yes-or-no flags. Pass the scores."),
            (metric(y, 1 - scores), f"`{name}` ranks the wrong way round. Pass `scores` as it is."),
            (other(y, scores), f"`{name}` holds the other metric."),
        )


def task_5(given: Given, corrected: Any) -> None:
    scores, rate = given.scores, given.y_train.mean()
    expect.match(
        expect.array(corrected, "corrected", scores.shape),
        _odds_times(scores, 1 / ONE_IN),
        "Turn each score into a logit, take off the shift that the dropped rows caused, and "
        "turn it back.",
        (scores / ONE_IN, "You divided the probabilities. It is the odds that were multiplied."),
        (_odds_times(scores, ONE_IN), "That moves the scores further up. Shift the other way."),
        (
            _odds_times(scores, rate / (1 - rate)),
            "That undoes fully balanced classes, as in the chapter. She kept one in six.",
        ),
        (logit(scores) - np.log(ONE_IN), "Those are the right logits. Now apply the sigmoid."),
        rtol=2e-3,  # the share that she really kept is a hair above a sixth
    )


def task_6(given: Given, score_threshold: Any, total_cost: Any) -> None:
    fair = FALSE_ALARM / (FALSE_ALARM + MISS)
    threshold = expect.number(score_threshold, "score_threshold")
    expect.match(
        threshold,
        _odds_times(fair, ONE_IN),
        "Find the probability at which both choices cost the same, then the score that goes "
        "with it.",
        (fair, "That is right for true probabilities, but the software sees her inflated scores."),
        (_odds_times(fair, 1 / ONE_IN), "Her scores are too high, so the threshold must go up."),
        (1 - fair, "The two costs are swapped, and the software sees her inflated scores."),
        (_odds_times(1 - fair, ONE_IN), "The two costs are swapped in your threshold."),
        (_odds_times(FALSE_ALARM / MISS, ONE_IN), "Divide by the sum of the two costs."),
        rtol=2e-3,
    )
    called, part_time = given.scores >= threshold, given.y_validation == 1
    alarms, misses = (called & ~part_time).sum(), (~called & part_time).sum()
    cost = FALSE_ALARM * alarms + MISS * misses
    expect.match(
        expect.number(total_cost, "total_cost"),
        cost,
        "The threshold is right. Apply it to `scores`, and count the false alarms and the misses.",
        (cost / len(called), "That is the cost per man. Give the total."),
        (MISS * alarms + FALSE_ALARM * misses, "The two costs are swapped in `total_cost`."),
        (FALSE_ALARM * called.sum() + MISS * misses, "A call to a part-time man is no mistake."),
    )
