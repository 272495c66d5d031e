"""Who a link says that somebody is, and making a participant of them once they consent."""

import re
import secrets
from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import NamedTuple

from foreword.accounts import matches
from foreword.clock import real_now
from foreword.errors import BadInputError
from foreword_studies.design.study import PURPOSES
from foreword_studies.participation.fieldwork import Fieldwork
from foreword_studies.participation.gate import is_full
from foreword_studies.participation.versions import lost_model
from foreword_studies.store.tables import Participant, Recruit, Version

PARAMETERS = {"prolific": ("PROLIFIC_PID", "SESSION_ID"), "mturk": ("workerId", "assignmentId")}
PROLIFIC_QUERY = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID={{%SESSION_ID%}}"
NOT_ACCEPTED_YET = "ASSIGNMENT_ID_NOT_AVAILABLE"
UNGUESSABLE_CHARACTERS = 10
PEOPLE = 20_000
"""In one study. Its link is public, so this bounds what a stranger can make it store."""
SIMULATED = "simulated:"
_ID = re.compile(r"[\w@.:-]{1,100}", re.ASCII)


class Arrival(NamedTuple):
    participant_id: str
    """The same person gets the same one, so they cannot join twice, even after withdrawing."""
    recruiter_id: str
    submission: str
    """Shows, in another browser, that the id is theirs."""
    fields: dict[str, str]
    """What the consent form must send back."""
    persona: str | None = None


def common_link(fieldwork: Fieldwork) -> str | None:
    through = fieldwork.latest.definition.recruitment.through
    if through == "invitation" or fieldwork.card.is_imported:
        return None
    return f"/join/{fieldwork.id}{PROLIFIC_QUERY if through == 'prolific' else ''}"


def invitation_link(fieldwork: Fieldwork, label: str) -> str:
    return f"/join/{fieldwork.id}?invitation={label}.{_seal(fieldwork, label)}"


def arrival(fieldwork: Fieldwork, given: Mapping[str, str]) -> Arrival | None:
    """None if the link names nobody, and the study needs it to."""

    def known_as(source: str, id: str) -> str:
        return fieldwork.services.keys.sign("participant", f"{source} {id}")[:12]

    fieldwork.check_designed()
    folded = {name.casefold(): value.strip() for name, value in given.items()}
    through = fieldwork.latest.definition.recruitment.through
    if invitation := folded.get("invitation"):
        label, _, seal = invitation.rpartition(".")
        if not matches(seal, _seal(fieldwork, label)):
            raise BadInputError("This personal link is not whole. Copy all of it.")
        persona = label.split(":")[1] if label.startswith(SIMULATED) else None
        fields = {"invitation": invitation}
        return Arrival(known_as("invitation", label), label, seal, fields, persona)
    if through == "invitation" or fieldwork.is_preview:
        return None
    if through == "link":
        ticket = folded.get("ticket", "")
        if not re.fullmatch(r"[0-9a-f]{32}", ticket):
            ticket = secrets.token_hex(16)
        return Arrival(known_as("link", ticket), "", ticket, {"ticket": ticket})
    names = PARAMETERS[through]
    id, submission = (folded.get(name.casefold(), "") for name in names)
    if not _ID.fullmatch(id) or submission == NOT_ACCEPTED_YET:
        return None
    submission = submission if _ID.fullmatch(submission) else ""
    fields = dict(zip(names, (id, submission), strict=True))
    return Arrival(known_as(through, id.casefold()), id, submission, fields)


def is_theirs(fieldwork: Fieldwork, arrived: Arrival, remembered_key: str | None) -> bool:
    """An id alone can be guessed, so it takes their browser, or their submission's id as well."""
    recruit = fieldwork.recruits.get(arrived.participant_id)
    return recruit is not None and (
        matches(remembered_key, recruit.key)
        or (
            len(recruit.submission) >= UNGUESSABLE_CHARACTERS
            and matches(arrived.submission, recruit.submission)
        )
    )


def refusal(fieldwork: Fieldwork, simulated: bool = False) -> str | None:
    if len(fieldwork.people) >= PEOPLE:
        return f"A study may have {PEOPLE:,} participants, and this one has."
    if lost_model(fieldwork.services, fieldwork.latest):
        return "This study is not taking new participants."
    if simulated:
        return None
    if not fieldwork.card.is_open:
        return "This study is not taking new participants."
    return "This study has all the participants that it needs." if is_full(fieldwork) else None


def edition(version: Version) -> dict[str, str]:
    """For the consent form to send back. A version that nobody has joined changes in place."""
    return {"version": str(version.version), "added_at": version.added_at.isoformat()}


async def enrol(
    fieldwork: Fieldwork,
    arrived: Arrival,
    agreed: Collection[str],
    shown: Mapping[str, str] | None = None,
) -> bool:
    """The first thing that is recorded of anybody. False if they are a participant already."""
    async with fieldwork.lock:
        if arrived.participant_id in fieldwork.people:
            return False
        simulated, version = arrived.persona is not None, fieldwork.latest
        if any((shown or {}).get(name, own) != own for name, own in edition(version).items()):
            raise BadInputError("The study has changed since you opened it. Reload the page.")
        if problem := refusal(fieldwork, simulated):
            raise BadInputError(problem)
        consent, now = version.definition.consent, real_now()
        asked = {purpose: getattr(consent, purpose) for purpose in PURPOSES}
        if "taking_part" not in agreed or any(
            how == "required" and purpose not in agreed for purpose, how in asked.items()
        ):
            raise BadInputError("To take part, tick each box that is marked as needed.")
        agrees = {purpose for purpose, how in asked.items() if how != "no" and purpose in agreed}
        joiners = (person for person in fieldwork.people.values() if not person.is_imported)
        number = 1 + sum(person.simulated == simulated for person in joiners)
        person = Participant(
            arrived.participant_id,
            f"{'S' if simulated else 'P'}{number}",
            simulated,
            version.version,
            "active",
            arrived.persona,
            joined_at=now,
            step_began_at=now,
            agrees_to_audio="audio" in agrees,
            agrees_to_publication="publication" in agrees,
            agrees_to_training="training" in agrees,
        )
        fieldwork.plan_erasure(now + timedelta(days=version.definition.retention_days))
        key = secrets.token_urlsafe(18)
        await fieldwork.save(
            person, Recruit(person.id, key, arrived.recruiter_id, arrived.submission)
        )
    await fieldwork.see(person.id)
    return True


def _seal(fieldwork: Fieldwork, label: str) -> str:
    return fieldwork.services.keys.sign("invitation", label)[:24]
