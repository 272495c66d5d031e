"""What a public export may hold. A table or a column that is not named here is left out.

Views need no decision: they are computed afresh from what is published.
"""

from typing import NamedTuple

from foreword.store.snapshots import TEAM_TABLES, TRAINED_TABLES
from foreword_studies.rating.results.analyses import ANALYSES


class Decision(NamedTuple):
    """Names of columns, with spaces between. Plain ids are replaced, and plain times are moved."""

    plain: str
    worded: str = ""
    """Redacted words are masked in them."""
    withheld: str = ""

    @property
    def published(self) -> list[str]:
        return f"{self.plain} {self.worded}".split()


PUBLISHED = {
    "meta": Decision("schema_version extension_version", withheld="erasure_due"),
    "study_versions": Decision("version models", "definition", "added_at file_name toml"),
    "participants": Decision(
        """id label simulated version status persona excluded joined_at ended_at agrees_to_audio
        agrees_to_publication agrees_to_training cell step step_began_at""",
        withheld="reason device stratum",
    ),
    "projects": Decision("id owner is_default created_at", "name"),
    "documents": Decision(
        """id owner project_id kind source_lang target_lang created_at updated_at words revision
        saved_event""",
        "title first_assist assist",
        "clients file_name remarks",
    ),
    "segments": Decision(
        "document_id position id separator text origins confirmed touched unit locked form",
        "source tags context notes file",
    ),
    "events": Decision(
        """id document_id client seq type t received_at segment start_offset end_offset text
        origins removed removed_origins cause suggestion key detail"""
    ),
    "answers": Decision(
        """id document_id client seq sent_at segment caret start_offset suggestion text choice done
        probability alternatives candidates utilities model latency_ms origins sources costs
        removed revision shortfall"""
    ),
    "beliefs": Decision(
        """id document_id client seq observed_at tables observation flowing stuck overloaded action
        action_values in_force"""
    ),
    "steps": Decision("participant_id step kind name position began_at ended_at"),
    "task_runs": Decision(
        "participant_id step position task conditions document_id began_at deadline ended_at "
        "switches"
    ),
    "responses": Decision("participant_id step questionnaire position item value number passed"),
    "scores": Decision("participant_id step questionnaire position scale score"),
    "comments": Decision(
        "participant_id document_id id moment_at event_id text written_at edited_at"
    ),
    "playbacks": Decision("participant_id document_id step client seq played_at moment_at speed"),
    "wizard_suggestions": Decision(
        "id participant_id document_id said_at words source confidence fate suggestion",
        withheld="author",
    ),
    "measured_texts": Decision(
        "document_id dictionary reference_similarity taken_suggestions naming_suggestions"
    ),
    "text_sentences": Decision(
        """document_id segment start_offset end_offset author words spelling_errors new_in_segment
        new_in_document new_for_author"""
    ),
    "translation_pairs": Decision(
        "document_id segment segments against bleu_counts chrf_counts ter_counts signature"
    ),
    "rating_rounds": Decision("id is_open source_lang target_lang", "title scheme", "created_at"),
    "rating_items": Decision(
        "round_id item role family participant_id document_id segment author focus answer_by",
        "system",
        "name text source facts answer rivals is_set_aside",
    ),
    "raters": Decision(
        "round_id rater status guidelines qualification excluded",
        withheld="joined_at participant_id background author",
    ),
    "judgements": Decision(
        """round_id rater turn item purpose other_item guidelines shown_at answered_at skipped
        correct""",
        "shown_label",
        "comment",
    ),
    "rating_marks": Decision(
        "round_id rater turn mark side start_offset end_offset", "criterion label"
    ),
}
"""The texts of the logs, segments, responses, comments and wizards are redacted by their place."""

CONSULTED = {
    "text_words": Decision("document_id words"),
    "suggested_names": Decision("document_id suggestion name reused"),
}
"""Views may count their rows, in which each word is scrambled. They are not written out."""

_CODING = "Codes are judgements on speech and notes, and a draft's titles are made of their words"
_SPEECH = "Speech has a consent of its own, and may take in bystanders"
_QUOTING = "It may quote rated texts, which no redaction reaches"
_ANALYSED = "It was worked out from everybody, those who did not agree included"
WITHHELD = {
    **{table: _ANALYSED for analysis in ANALYSES for table in analysis.tables},
    "rating_guidelines": _QUOTING,
    "rating_examples": _QUOTING,
    "model_reliance": _QUOTING,
    **dict.fromkeys(("labelled_texts", "fairness_notices"), "They tell who was swayed by a label"),
    "recordings": _SPEECH,
    "speech_marks": _SPEECH,
    "transcriptions": _SPEECH,
    "transcript_lines": _SPEECH,
    **dict.fromkeys(("codes", "code_terms", "drafted_remarks", "coders", "codings"), _CODING),
    **dict.fromkeys(("coded_materials", "coding_agreement", "merged_codings"), _CODING),
    "source_choices": "It says only what coders were shown",
    "coding_analyses": "It is the server's own bookkeeping",
    "notes": "They are the experimenters' remarks on people",
    "redactions": "It names what is redacted",
    "imported_logs": "Nobody in another tool's log was asked here for their consent",
    "derivations": "It is the server's own bookkeeping",
    "analyses": "It is the server's own bookkeeping",
    "model_probes": "It serves the checklist, which is withheld",
    "model_texts": "It serves rehearsals only",
    **dict.fromkeys(TEAM_TABLES, "What a team shares is no part of a study"),
    **dict.fromkeys(TRAINED_TABLES, "They count people who did not agree to publication"),
}
WITHHELD_VIEWS = ("considers", "considers_design", "considers_rounds")
"""They would take what is withheld for what was never done."""

DETAILS = (
    *("code", "modifiers", "repeat", "composing", "restores", "target", "focused", "confirmed"),
    *("sent_t", "server_ms", "request", "row", "kept", "alternatives", "topic", "offset", "length"),
    *("source_offset", "glue", "old", "new", "sources", "assist", "condition", "reset", "starting"),
)
"""The keys of an event's `detail` that are published."""
WITHHELD_DETAILS = ("query", "correction", "comment")
"""Free text that the page for redacting does not show."""
