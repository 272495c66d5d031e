"""Fair guidance on simulated raters: false alarms, power, weights, teaching and selection."""

from random import Random

import click
import numpy as np

from foreword_models.aggregation.small_samples import student
from foreword_studies.rating.fairness.tutor import lesson_for
from tests.benchmarks.false_alarms import rate
from tests.support.leaning import Crowd, lean_removed

TASKS = {"Five points": 4, "Two categories": 1}
WEIGHTS = (0, -0.5, -1, -2)
IN_A_ROUND = 10


def sittings(steps, texts, raters, weight):
    random = Random(f"{steps} {texts} {weight}")
    crowds = (Crowd(random, steps, texts) for _ in range(raters // IN_A_ROUND))
    return [crowd.sit(weight) for crowd in crowds for _ in range(IN_A_ROUND)]


def mean(values, digits=2):
    return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(*student(np.array(values)), n=digits)


@click.command("fair-guidance")
@click.option("--raters", default=400, help="For each row. Four times as many are fair.")
def fair_guidance(raters):
    """No simulated rater learns anything from a lesson here, but in the table on teaching."""
    click.echo("| Task | Planted weight | Its gap | Coached, 128 texts | Coached, 40 texts | "
               "Student's weight | Teacher's |")  # fmt: skip
    biased = {}
    for task, steps in TASKS.items():
        for weight in WEIGHTS:
            size = raters if weight else 4 * raters
            full, half = (sittings(steps, texts, size, weight) for texts in (128, 40))
            gap = np.mean([each.gap().gap for each in full])
            coached = [rate([each.gap().is_clear for each in found]) for found in (full, half)]
            labels = [lesson_for(each.case).weights[0] for each in full[:raters]]
            weights = mean([w.student for w in labels]), np.mean([w.teacher for w in labels])
            click.echo(f"| {task} | {weight} | {gap:z.2f} | {' | '.join(coached)} | "
                       f"{weights[0]} | {weights[1]:z.2f} |")  # fmt: skip
            biased[task, weight] = full
    click.echo("\n| Task | Lean removed, %: chosen | Random texts | Random corrections |")
    for task in TASKS:
        random = Random(0)
        cases = [each.case for each in biased[task, -2] if each.gap().is_clear]
        removed = 100 * np.array([lean_removed(case, random) for case in cases])
        click.echo(f"| {task} | {' | '.join(mean(column, 1) for column in removed.T)} |")
    click.echo("\n| Task | Change with no true change: the coached | All raters |")
    for task in TASKS:
        found = biased[task, -0.5]
        changes = np.array([each.gap("after").gap - each.gap().gap for each in found])
        coached = changes[[each.gap().is_clear for each in found]]
        click.echo(f"| {task} | {mean(coached)} | {mean(changes)} |")
