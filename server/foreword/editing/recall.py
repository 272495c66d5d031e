"""Fetching from the log what an event refers to, when its session no longer has it."""

from foreword.clock import now
from foreword.editing.offers import Offer, Sign
from foreword.editing.protocol import Accept, ClientEvent, Edit
from foreword.editing.session import Session
from foreword.store import history
from foreword.store.writer import Writer
from foreword.text.log import AnswerRow


async def recall(session: Session, event: ClientEvent, writer: Writer, sign: Sign) -> None:
    provenance, document = session.provenance, session.document
    if isinstance(event, Edit) and (place := event.restores):
        if (place.client, place.seq) not in provenance.held:
            piece = await writer.run(history.held_text, document.id, place.client, place.seq)
            if piece is not None:
                provenance.hold(place.client, place.seq, piece)
    elif isinstance(event, Accept) and event.suggestion:
        segment = document.segments.get(event.segment)
        if segment is None or provenance.offer_for(event, segment):
            return
        logged = await writer.run(history.offers, document.id, event.suggestion)
        for fields in logged:
            provenance.remember(Offer(event.suggestion, *fields))
        if provenance.offer_for(event, segment) or not event.proof:
            return
        # The server went down between sending this suggestion and committing it.
        if offer := Offer.from_proof(event.proof, sign):
            provenance.remember(offer)
            where = (document.id, session.client, event.seq, now(), offer.segment)
            row = AnswerRow(*where, offer.start, offer.start, offer.id, offer.text, "recovered")
            writer.append("answers", row._replace(origins=offer.origins or None))
