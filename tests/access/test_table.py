"""Every route against every role."""

import json
import re
import uuid
from typing import NamedTuple

from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.access import table
from tests.access.table import TABLE
from tests.access.things import Things
from tests.support.accounts import Browser
from tests.support.routes import ROUTES

LET_IN = "let in"
REFUSALS = (401, 403, 404)
# fmt: off
ASKERS =              ("anonymous", "participant", "writer", "colleague", "owner", "themselves")
OUTCOMES = {
    table.ANYBODY:      (LET_IN,     LET_IN,        LET_IN,   LET_IN,      LET_IN,  LET_IN),
    table.PARTICIPANT:  (404,        LET_IN,        404,      404,         404,     404),
    table.CODER:        (404,        404,           404,      404,         404,     LET_IN),
    table.MEMBER:       (401,        401,           LET_IN,   LET_IN,      LET_IN,  LET_IN),
    table.AUTHOR:       (401,        401,           404,      404,         404,     LET_IN),
    table.EXPERIMENTER: (401,        401,           403,      LET_IN,      LET_IN,  LET_IN),
    table.MAKER:        (401,        401,           403,      404,         LET_IN,  LET_IN),
    table.OWNER:        (401,        401,           403,      403,         LET_IN,  403),
    table.OPERATOR:     (401,        401,           403,      403,         403,     403),
    table.SHARER:       (401,        401,           403,      403,         403,     LET_IN),
    table.SHARER_OR_OWNER: (401,     401,           403,      403,         LET_IN,  LET_IN),
    table.COMMENTER:    (401,        401,           404,      404,         LET_IN,  LET_IN),
}
"""For a request about an experimenter's things. A colleague is another experimenter."""
# fmt: on


class Case(NamedTuple):
    asker: str
    holder: str
    outcome: int | str


def cases(row):
    """Refusals come first, while there is still something to refuse."""
    found = [Case(a, "themselves", o) for a, o in zip(ASKERS, OUTCOMES[row.who], strict=True)]
    if row.who == table.AUTHOR:
        found += [Case(role, role, LET_IN) for role in ("writer", "owner")]
        found += [Case("themselves", role, 404) for role in ("writer", "owner")]
    elif row.who == table.MEMBER:
        found = [case for case in found if case.asker != "colleague"]
    elif row.who == table.PARTICIPANT and "{task}" in row.route:
        found.append(Case("another participant", "themselves", 404))
    elif row.who == table.MAKER and re.search("sql|/api/queries", row.route):
        # Writers may use these, on their own log.
        found = [case._replace(outcome=404) if case.outcome == 403 else case for case in found]
    return sorted(found, key=lambda case: case.outcome == LET_IN)


def test_the_table_has_every_route_and_no_other():
    def shape(path):
        return re.sub(r"(\{.*?\}|<.*?>)[^/]*", "*", path.partition("?")[0])

    assert {shape(row.route) for row in TABLE} == {shape(" ".join(route)) for route in ROUTES}


def test_every_route_lets_in_whom_it_should_and_shows_them_nothing_else(server):
    roles = {"writer": "writer", "owner": "owner"}
    roles |= {"colleague": "experimenter", "themselves": "experimenter"}
    people = {name: Things(server, role) for name, role in roles.items()}
    for name in ("writer", "owner", "themselves"):
        people[name].fill("{project}{document}{memory}{glossary}{rule}{token}")
    studied, http = people["themselves"], Browser(server)
    wrong, seen = [], set()
    for row in TABLE:
        for case in cases(row):
            status, text = attempt(http, row, case, people)
            is_let_in = status not in (*REFUSALS, 405) and status < 500
            is_let_in |= row.is_absent and status == 404
            if (LET_IN if is_let_in else status) not in accepted(row, case):
                wrong.append((row.route, case, status, text[:200]))
            seen |= {(case.asker, name) for name, it in people.items() if it.word in text}
            seen |= {(case.asker, "study")} if studied.answer in text else set()
            if is_let_in and (spent := row.spends or deleted(row)):
                people[case.holder].spend(spent)
    assert not wrong, "\n".join(map(str, wrong))
    own = {(name, name) for name in ("writer", "owner", "themselves")}
    assert seen == own | {(asker, "study") for asker in ("participant", "themselves", "owner")}


def accepted(row, case):
    """A socket is refused in one way, whatever the reason."""
    is_refused_socket = row.route.startswith("SOCKET") and case.outcome != LET_IN
    return REFUSALS if is_refused_socket else (case.outcome,)


def deleted(row):
    found = re.fullmatch(r"DELETE .*\{(\w+)\}", row.route)
    return found and found[1]


def attempt(http, row, case, people):
    things, headers, instead = people[case.holder], {}, {}
    if case.asker in people:
        headers["Authorization"] = people[case.asker].bearer
    elif case.asker == "participant":  # Their key is all that they have.
        headers["Authorization"] = f"Bearer {things.key}"
    if case.asker == "another participant":
        instead["key"] = things.other_guest.link.rpartition("/")[2]
    elif case.asker != "participant":
        instead["key"] = "0" * 32
    if row.who == table.CODER and case.asker != "themselves":
        instead["coder_key"] = things.key
    method, path = re.sub("[<>]", "", things.fill(row.route, **instead)).split()
    if method == "SOCKET":
        return attempt_socket(f"ws://127.0.0.1:{http.server.port}{path}", headers)
    body = {
        kind: {key: things.fill(it) if isinstance(it, str) else it for key, it in fields.items()}
        for kind, fields in (("json", row.json), ("data", row.form))
        if fields
    }
    http.cookies.clear()
    response = http.request(method, path, headers=headers, **body)
    return response.status_code, f"{response.text} {response.headers}"


def attempt_socket(url, headers):
    try:
        with connect(url, additional_headers=headers, proxy=None) as socket:
            socket.send(json.dumps({"type": "hello", "client": str(uuid.uuid4())}))
            return 101, socket.recv(30)
    except InvalidStatus as refusal:
        return refusal.response.status_code, ""
    except ConnectionClosed as closed:
        return (404 if closed.rcvd.code in (4004, 4404) else 500), str(closed)
