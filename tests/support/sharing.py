"""Members who share things, and simulated voters."""

from collections import Counter
from datetime import datetime

from foreword.sharing import voting
from foreword_models.aggregation.votes import Votes
from foreword_models.aggregation.voting import majority
from tests.support.client import Client

NOW = datetime(2030, 1, 1)


def imported(person, text, name="terms.csv", **fields):
    path = "memories" if name.endswith(".tmx") else "glossaries"
    answer = person.post(f"/api/{path}/import", files={"file": (name, text)}, data=fields)
    return answer.raise_for_status().json()["id"]


def shared(person, text, name="terms.csv", called="House terms", **fields):
    collection = imported(person, text, name, **fields)
    return person.ask("POST", "/api/shares", name=called, collection=collection)


def vote(person, share, source, target, **more):
    path = f"/api/shares/{share['id']}/votes"
    return person.ask("POST", path, source=source, target=target, **more)


def job(person, source, project=None, **assist):
    """A socket to a new translation into French."""
    languages = {"kind": "translation", "source_lang": "en", "target_lang": "fr"}
    assist = assist or {"mode": "off"}
    document = person.draft(**languages, source=[source], project=project, assist=assist)
    token = person.ask("POST", "/api/tokens", name="Editor")["token"]
    client = Client(person.server, document, token=token)
    client.document = document
    return client


def offered_terms(client):
    terms = client.look_up("matches")["terms"]
    return [offer["text"] for term in terms for offer in term["offers"]]


def ballots_of(rows, entries=None):
    """From rows of source, voter and target, in the order of casting."""
    ballots = {}
    for source, voter, target in rows:
        cast = voting.cast(entries or {}, voter, (source, target, ""), NOW)
        ballots.setdefault(cast.term, {})[voter] = cast
    return ballots


def simulated_votes(random, terms=300, experts=3, novices=12, bloc=4, seeded=0):
    """Each term has one right translation and four wrong ones. Returns rows for `ballots_of`.

    An expert is right 95% of the time and votes on half of the terms, a novice 60% and a fifth.
    Any of them may be first. The bloc answers 30% of the terms, all with one wrong translation,
    and has `seeded` terms of its own, which nobody contests.
    """
    people = [(f"expert {n}", 0.95, 0.5) for n in range(experts)]
    people += [(f"novice {n}", 0.6, 0.2) for n in range(novices)]
    hostile = [f"hostile {n}" for n in range(bloc)]
    rows = []
    for term in range(terms):
        for voter, skill, zeal in random.sample(people, len(people)):
            if random.random() < zeal:
                target = "right" if random.random() < skill else f"wrong {random.randrange(4)}"
                rows.append((f"term {term}", voter, f"{target} {term}"))
        if random.random() < 0.3:
            rows += [(f"term {term}", voter, f"spite {term}") for voter in hostile]
    for term in range(seeded):
        rows += [(f"junk {term}", it, f"junk {term}") for it in random.sample(hostile, bloc)]
    return rows


def scores(rows):
    """Counts over the real terms, and the voters' weights. A tied majority earns its chance."""
    tally, counts = voting.tally({}, ballots_of(rows)), Counter()
    plain = majority(Votes.of(rows))
    leaders = {}
    for place in plain.leaders:
        term, label = plain.votes.items[plain.item[place]], plain.votes.labels[plain.label[place]]
        leaders.setdefault(term, []).append(label.startswith("right"))
    for term, verdict in tally.verdicts.items():
        if term.startswith("term"):
            is_right, is_valid = verdict.target.startswith("right"), verdict.state == "validated"
            counts["terms"] += 1
            counts["majority right"] += sum(leaders[term]) / len(leaders[term])
            counts["weighted right"] += is_right
            counts["validated"] += is_valid
            counts["validated right"] += is_valid and is_right
    return counts, {voter: each.weight for voter, each in tally.trust.items()}
