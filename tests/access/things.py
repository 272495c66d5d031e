"""What one account has, for the table's `{names}`. Each is made when it is first needed."""

import re
import uuid
from functools import cached_property

from tests.support.accounts import invite, member
from tests.support.aloud import Speaker, add_aloud_study
from tests.support.rating import add_round
from tests.support.samples import tmx
from tests.support.sounds import silence

GONE_WITH = {"participant": ("guest",), "study": ("guest", "other_guest", "note", "redaction")}

GONE_WITH["coder"] = ("coder_link",)
GONE_WITH["study"] += ("code", "coder_link")
GONE_WITH["round"] = ("invited",)
GONE_WITH["rater"] = ("invited",)
GONE_WITH["study"] += ("alias", "round", *GONE_WITH["round"])


class Things:
    """All their everyday work holds `word`, and what their participant wrote holds `answer`."""

    def __init__(self, server, role):
        self.server, self.role, self.http = server, role, member(server, role)
        self.bearer = f"Bearer {self.http.ask('POST', '/api/tokens', name='Table')['token']}"
        self.http.headers["Authorization"] = self.bearer
        self.word, self.answer = (f"z{uuid.uuid4().hex[:10]}" for _ in range(2))

    def fill(self, text, **instead):
        return re.sub(r"\{(\w+)\}", lambda m: instead.get(m[1]) or getattr(self, m[1]), text)

    def spend(self, name):
        for gone in (name, *GONE_WITH.get(name, ())):
            vars(self).pop(gone, None)

    @cached_property
    def project(self):
        made = self.http.post("/projects", data={"name": f"{self.word} project"})
        return made.headers["HX-Redirect"].rpartition("/")[2]

    @cached_property
    def document(self):
        job = {"kind": "translation", "source_lang": "en", "target_lang": "fr"}
        return self.http.draft(**job, source=[self.word])

    @cached_property
    def memory(self):
        return self._imported("memories", "tmx", tmx([(self.word, self.word)]))

    @cached_property
    def glossary(self):
        return self._imported("glossaries", "csv", f"en,fr\n{self.word},{self.word}")

    @cached_property
    def share(self):
        """It is for all to see, so it does not hold `word`."""
        files = {"file": ("open.csv", "en,fr\nopen,ouvert")}
        glossary = self.http.post("/api/glossaries/import", files=files).json()["id"]
        return self.http.ask("POST", "/api/shares", name="Open", collection=glossary)["id"]

    @cached_property
    def share_comment(self):
        return self.http.ask("POST", f"/api/shares/{self.share}/comments", text="Fine")["id"]

    @cached_property
    def attachment(self):
        return self.http.ask("POST", "/api/attachments", share=self.share)["id"]

    @cached_property
    def rule(self):
        return self.http.ask("POST", "/api/rules", never=self.word)["id"]

    @cached_property
    def saved_query(self):
        return self.http.ask("POST", "/api/queries", name=self.word, query="b", replace=True)["id"]

    @cached_property
    def token(self):
        return self.http.ask("POST", "/api/tokens", name=self.word)["id"]

    @cached_property
    def browser(self):
        return self.http.get("/api/browsers").json()[0]["id"]

    @cached_property
    def person(self):
        return member(self.server).id

    @cached_property
    def invitation(self):
        return invite(self.server)["id"]

    @cached_property
    def invitation_key(self):
        return invite(self.server)["link"].rpartition("/")[2]

    @property
    def printed_key(self):
        return self.server.link.rpartition("=")[2]

    @cached_property
    def study(self):
        return add_aloud_study(self, speech={"transcribe": False}, steps=[{"kind": "review"}])

    @cached_property
    def guest(self):
        """Has written and spoken, and is looking back at it."""
        return self._at_review(self.answer)

    @cached_property
    def other_guest(self):
        return self._at_review("Another's")

    @cached_property
    def note(self):
        return self.http.ask("POST", f"/api/studies/{self.study}/notes", text="A note")["id"]

    @cached_property
    def redaction(self):
        return self.http.ask("POST", f"/api/studies/{self.study}/redactions", text="Ann")["id"]

    @cached_property
    def round(self):
        return add_round(self, study=self.study).id

    @cached_property
    def invited(self):
        path = f"/api/studies/{self.study}/rounds/{self.round}/invitations"
        return self.http.ask("POST", path, count=1)[0]

    @cached_property
    def alias(self):
        return self.invited["link"].split("/")[-2]

    @property
    def rater(self):
        return self.invited["rater"]

    @property
    def rater_key(self):
        return self.invited["link"].rpartition("/")[2]

    @cached_property
    def code(self):
        return self.http.ask("POST", f"/api/studies/{self.study}/coding/codes", name="A code")["id"]

    @cached_property
    def coder_link(self):
        path = f"/api/studies/{self.study}/coding/coders"
        return self.http.ask("POST", path, name=uuid.uuid4().hex)

    @property
    def coder(self):
        return self.coder_link["id"]

    @property
    def coder_key(self):
        return self.coder_link["link"].rpartition("/")[2]

    @property
    def participant(self):
        return self.guest.id

    @property
    def key(self):
        return self.guest.link.rpartition("/")[2]

    @property
    def task(self):
        return self.guest.document

    def _at_review(self, text):
        guest = Speaker(self.server, self.study).begin()
        guest.client.edit(0, text)
        return guest.say(silence(0.1)).finish()

    def _imported(self, path, ending, text):
        files = {"file": (f"{self.word}.{ending}", text)}
        return self.http.post(f"/api/{path}/import", files=files).raise_for_status().json()["id"]
