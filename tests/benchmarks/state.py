"""The policy `state` against the one-step rule, on simulated users and recorded forecasts."""

from functools import cache, partial
from pathlib import Path

import click
import numpy as np

from foreword.state_tables import DEFAULT, file_text, solved_text
from foreword_models.policy.scoping import Manner
from foreword_models.policy.state.tables_file import DEFAULT_TEXT
from foreword_models.policy.state.tracker import Tracker
from foreword_models.policy.utility import STALL_FACTOR, Costs
from tests.benchmarks import texts
from tests.benchmarks.recorded import KEEP, recorded
from tests.benchmarks.texts import GLANCES
from tests.support.moody_typist import Mood, MoodyTypist, Temperament

CONSTANTS = (0.7, 1, 1.4, 2, 3)
RESAMPLES = 2000
# A mood is its cost of reading, and its chances of a pause, a slip and a dismissal.
TUNING_USERS = {
    "steady": Temperament(
        Mood(1.3, 0.02, 0.04), Mood(0.6, 0.5, 0.2), Mood(2.5, 0.05, 0.15, 0.2), 30, 4, 0.3, 1.5, 12
    ),
    "hesitant": Temperament(
        Mood(1.5, 0.04, 0.05), Mood(0.5, 0.6, 0.25), Mood(2, 0.1, 0.2, 0.1), 10, 5, 0.5, 1.8, 14
    ),
    "touchy": Temperament(
        Mood(1, 0.03, 0.06, 0.01), Mood(0.8, 0.4, 0.2), Mood(3, 0.05, 0.2, 0.3), 20, 3, 0.3, 1.3, 6
    ),
}
REPORTED_USERS = {
    "absorbed": Temperament(
        Mood(2, 0.01, 0.03), Mood(0.7, 0.6, 0.15), Mood(3, 0.03, 0.1, 0.15), 50, 3, 0.2, 1.4, 10
    ),
    "halting": Temperament(
        Mood(1, 0.05, 0.1), Mood(0.4, 0.45, 0.3), Mood(2, 0.1, 0.25, 0.1), 8, 8, 0.6, 2, 16
    ),
    "irritable": Temperament(
        Mood(1.2, 0.02, 0.05, 0.03), Mood(1, 0.5, 0.1), Mood(4, 0, 0.1, 0.4), 25, 4, 0.4, 1.2, 5
    ),
    # The tables are wrong about these two: reading always costs the same, or most in a stall.
    "indifferent": Temperament(Mood(1, 0.03, 0.12), Mood(1, 0.5, 0.2), Mood(), 20, 4, 0.3, 1),
    "contrary": Temperament(Mood(0.8, 0.02, 0.05), Mood(2, 0.5, 0.2), Mood(), 20, 5, 0.4, 1.2),
}


class Replay:
    """One kind of work. A decision is made once, since the seeds meet the same places."""

    def __init__(self, recordings):
        self._recordings, self._grey = recordings, cache(self._decide)

    def _decide(self, index, place, showing, scope, glance, factor):
        manner = Manner(Costs(glance=glance).with_reading(factor), "inline")
        return self._recordings[index].decision(place, scope, manner, showing).text

    def time_saved(self, solved, user, glance, seed, policy, constant=1):
        """`policy` is `one-step`, `state`, `told` (the true mood) or a fixed scope."""
        tracker, is_stalled = Tracker(solved), False
        scope = policy if policy in ("word", "phrase") else "adaptive"

        def observe(kind, t_ms, text):
            nonlocal is_stalled
            is_stalled = kind == "pause"
            if policy == "state":
                tracker.observe(kind, t_ms, text)

        def suggest(index, place, showing):
            if policy == "told":
                factor = person.mood.reading / person.pace
            elif policy == "state":
                factor = tracker.factor
            else:
                factor = constant * (STALL_FACTOR if is_stalled else 1)
            return self._grey(index, place, showing, scope, glance, factor)

        person = MoodyTypist(user, Costs(glance=glance), seed, observe)
        for index, recording in enumerate(self._recordings):
            person.type_out(recording.task.text, recording.task.start, partial(suggest, index))
        return 100 * person.time_saved


def replays(tuning, keep):
    return {
        "writing": Replay(recorded(texts.writing_tasks(15, tuning=tuning), keep)),
        "translation": Replay(recorded(texts.translation_tasks(40, tuning=tuning), keep)),
    }


def with_interval(gains):
    """The mean over seeds, and its 95% bootstrap interval."""
    means = np.random.default_rng(0).choice(gains, (RESAMPLES, len(gains))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{gains.mean():+.1f} ({low:+.1f} to {high:+.1f})"


def compared(time_saved, seeds):
    """The best constant, chosen in hindsight on another seed, shows what needs no states."""
    best = max(CONSTANTS, key=lambda constant: time_saved(seeds, "one-step", constant))
    policies = (["one-step"], ["state"], ["one-step", best], ["told"])
    return np.array([[time_saved(seed, *policy) for seed in range(seeds)] for policy in policies])


def print_row(name, glance, saved):
    one_step, followed, constant, told = (f"{each:.1f}" for each in saved.mean(axis=1))
    gain = with_interval(saved[1] - saved[0])
    print(name, glance, one_step, followed, gain, constant, told, sep=" | ")


@click.command()
@click.option("--seeds", default=10, type=click.IntRange(2))
@click.option("--tables", type=Path, help="A file of tables, in place of the default.")
@click.option("--tuning", is_flag=True, help="Use the users and the texts that are for tuning.")
@KEEP
def state(seeds, tables, tuning, keep):
    """Modelled time saved, in percent, with and without the person's state."""
    name, text = (tables.stem, file_text(tables)) if tables else (DEFAULT, DEFAULT_TEXT)
    solved = solved_text(name, text, "The file")
    print(f"Tables {solved.signature}, {seeds} seeds")
    for work, replay in replays(tuning, keep).items():
        print(f"\n{work}\nuser | glance | one-step | state | gain | best constant | told the mood")
        results = []
        for name, user in (TUNING_USERS if tuning else REPORTED_USERS).items():
            for glance in GLANCES:
                results.append(compared(partial(replay.time_saved, solved, user, glance), seeds))
                print_row(name, glance, results[-1])
        for n, glance in enumerate(GLANCES):
            print_row("all", glance, np.mean(results[n :: len(GLANCES)], axis=0))
        print_row("all", "all", np.mean(results, axis=0))
        print("user | glance | one-step | state | scope word | scope phrase")
        for glance in GLANCES:
            policies = ("one-step", "state", "word", "phrase")
            saved = (replay.time_saved(solved, Temperament(), glance, 0, p) for p in policies)
            print(f"plain | {glance} | " + " | ".join(f"{each:.1f}" for each in saved))
