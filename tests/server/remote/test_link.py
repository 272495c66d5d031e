"""Getting into a real broker, and what is said when that fails."""

import asyncio
import base64
import json
import logging
import shutil
from pathlib import Path

import nkeys
import pytest

from foreword.errors import BadInputError
from foreword.remote.broker import brokers
from foreword.remote.link import Link
from foreword.remote.messages import Result
from foreword.remote.packing import pack
from foreword.settings import Settings
from tests.support.workers import NATS_SERVER, NO_BROKER, Broker, certificates, until

needs_broker = pytest.mark.skipif(not NATS_SERVER, reason=NO_BROKER)
SECRET, WRONG = "hunter2hunter2", "wrong2wrong2"
SENT = Result("worker." + "0" * 16, 1, pack(bytes(2_500_000)))


class Echo(list):
    receive = list.append

    def connected(self):
        return ["echo"]

    def disconnected(self):
        pass


@pytest.fixture
def outcome(caplog):
    """`in` once a long message has gone there and back, or else the complaint."""

    async def connect(settings):
        link = Link(brokers(settings), "test", heard := Echo())
        link.start()
        await until(lambda: link.is_up or caplog.records)
        if link.is_up:
            link.send("echo", SENT)
            await until(lambda: heard or caplog.records)
        await link.close()
        return "in" if heard == [SENT] else caplog.text

    def attempt(url, **settings):
        caplog.clear()
        caplog.set_level(logging.WARNING)
        result = asyncio.run(connect(Settings(nats=url, **settings)))
        assert SECRET not in caplog.text
        assert WRONG not in caplog.text
        return result

    return attempt


@pytest.mark.parametrize("host", ["broker.invalid", "192.0.2.1", "localhost.invalid", "0.0.0.0"])
def test_plain_text_goes_only_to_loopback_unless_that_is_said_outright(host):
    for url in (f"nats://{host}", f"{host}:4222", f"nats://localhost,nats://{SECRET}@{host}"):
        with pytest.raises(BadInputError, match="unencrypted") as refusal:
            brokers(Settings(nats=url))
        assert SECRET not in str(refusal.value)
        assert brokers(Settings(nats=url, nats_plain_text=True))[-1].url == f"nats://{host}:4222"
    assert "tls" in brokers(Settings(nats=f"tls://{host}"))[0].options
    assert brokers(Settings(nats="[::1]:9"))[0].url == "nats://[::1]:9"


@pytest.mark.parametrize(
    "settings",
    [
        {"nats": f"http://a:{SECRET}@localhost"},
        {"nats": f"nats://a:{SECRET}/x@localhost"},
        {"nats": f"tls://{SECRET}/x@localhost"},
        {"nats": f"tls://{SECRET},x@localhost"},
        {"nats": f"tls://a:{SECRET},x@localhost"},
        {"nats": "localhost,"},
        {"nats_password": SECRET},
        {"nats_credentials": Path(SECRET)},
        {"nats_credentials": Path(__file__)},
        {"nats_ca": __file__},
        {"nats_certificate": __file__},
        {"nats_key": SECRET},
    ],
)
def test_bad_settings_are_refused_without_being_repeated(settings):
    with pytest.raises(BadInputError, match="nats") as refusal:
        brokers(Settings(**{"nats": "localhost"} | settings))
    assert SECRET not in str(refusal.value)


@needs_broker
def test_a_user_and_password(tmp_path, outcome):
    barred = f'{{user: b, password: {SECRET}, permissions: {{publish: "other"}}}}'
    users = f"authorization {{users: [{{user: a, password: {SECRET}}}, {barred}]}}"
    with Broker(tmp_path, users) as broker:
        assert outcome(broker.url, nats_user="a", nats_password=SECRET) == "in"
        assert outcome(broker.url.replace("//", f"//a:{SECRET}@")) == "in"
        assert "refused the credentials" in outcome(broker.url.replace("//", f"//a:{WRONG}@"))
        assert "foreword.test.>" in outcome(broker.url, nats_user="b", nats_password=SECRET)


@needs_broker
def test_a_token(tmp_path, outcome):
    with Broker(tmp_path, f"authorization {{token: {SECRET}}}") as broker:
        assert outcome(broker.url, nats_token=SECRET) == "in"
        assert "refused the credentials" in outcome(broker.url, nats_token=WRONG)
        assert "does not offer TLS" in outcome(f"tls://127.0.0.1:{broker.port}", nats_token=SECRET)


def key_pair(kind):
    return nkeys.from_seed(nkeys.encode_seed(bytes([kind]) * 32, kind))


def token(issuer, subject, kind):
    def text(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    no_limits = dict.fromkeys(("subs", "data", "payload"), -1)
    limits = {"account": {"limits": no_limits | {"conn": -1}}, "user": no_limits}.get(kind, {})
    claims = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode(), "iat": 1}
    claims["nats"] = {"type": kind, "version": 2, **limits}
    head = {"typ": "JWT", "alg": "ed25519-nkey"}
    signed = b".".join(text(json.dumps(part).encode()) for part in (head, claims))
    return (signed + b"." + text(issuer.sign(signed))).decode()


@needs_broker
def test_an_nkey_and_a_creds_file_as_windows_saves_them(tmp_path, outcome):
    kinds = nkeys.PREFIX_BYTE_OPERATOR, nkeys.PREFIX_BYTE_ACCOUNT, nkeys.PREFIX_BYTE_USER
    operator, account, user = map(key_pair, kinds)
    file, seed = tmp_path / "secret", user.seed.decode()
    file.write_text(f"{seed}\n", "utf-16", newline="\r\n")
    with Broker(tmp_path, f"authorization {{users: [{{nkey: {user.public_key.decode()}}}]}}") as b:
        assert outcome(b.url, nats_credentials=file) == "in"
    blocks = {"NATS USER JWT": token(account, user, "user"), "USER NKEY SEED": seed}
    creds = "".join(f"-----BEGIN {k}-----\n{v}\n------END {k}------\n\n" for k, v in blocks.items())
    file.write_text(creds, "utf-8-sig", newline="\r\n")
    trust = f"""operator: "{token(operator, operator, "operator")}"
        resolver: MEMORY
        resolver_preload {{
            {account.public_key.decode()}: "{token(operator, account, "account")}"
        }}"""
    with Broker(tmp_path, trust) as broker:
        assert outcome(broker.url, nats_credentials=file) == "in"
        assert "refused the credentials" in outcome(broker.url)


@needs_broker
@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_tls_with_an_authority_and_a_client_certificate(tmp_path, outcome):
    certificates(tmp_path)
    ca, mine = str(tmp_path / "ca.pem"), tmp_path / "client"
    client = {"nats_certificate": f"{mine}.pem", "nats_key": f"{mine}.key"}
    files = f'cert_file: "{tmp_path}/broker.pem", key_file: "{tmp_path}/broker.key"'
    with Broker(tmp_path, f'tls {{{files}, ca_file: "{ca}", verify: true}}') as broker:
        url = f"tls://127.0.0.1:{broker.port}"
        assert outcome(url, nats_ca=ca, **client) == "in"
        assert "not trusted" in outcome(url, **client)
        assert "not trusted" in outcome(f"tls://localhost:{broker.port}", nats_ca=ca, **client)
        assert "nats_certificate" in outcome(url, nats_ca=ca)
