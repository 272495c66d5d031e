"""What coders' agreement costs in a large study."""

import time
from random import Random

import click

from foreword_studies.coding.agreement.comparing import compare
from foreword_studies.coding.agreement.units import Code, Given, Mark, Place, Sheet, Work
from foreword_studies.workers import spare_the_collector

CODERS = "abc"


@click.command()
@click.option("--remarks", default=20_000)
def coder_agreement(remarks):
    """Three coders give each remark one of 20 codes. A replay has 100 remarks in 15 minutes."""
    spare_the_collector()
    random, sheets = Random(0), []
    codes = [Code(f"c{n}", None if n < 8 else f"c{n % 8}", 0) for n in range(20)]
    for sheet in map(str, range(remarks // 100)):
        places = [Place(f"{sheet}-{n}", 9000 * n, 9000 * n + 5000) for n in range(100)]
        codings = [
            Given(it.remark, it.began_ms, it.ended_ms, coder, code.id)
            for it in places
            for right in [random.choice(codes)]
            for coder in CODERS
            for code in [right if random.random() < 0.8 else random.choice(codes)]
        ]
        sheets.append(Sheet(sheet, "p", 0, 900_000, [Mark(c, 1) for c in CODERS], places, codings))
    began = time.process_time()
    rows = {table: len(found) for table, found in compare(Work(sheets, codes)).items()}
    print(f"CPU {time.process_time() - began:.1f} s, for the rows {rows}")
