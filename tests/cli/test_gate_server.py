"""edhs-gate, on a port of its own on this machine."""

import http.client
import json
import os
import pty
import random
import re
import select
import shutil
import socket
import ssl
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest
from gates import GATE, SEEN, answers, lines, query, statuses

ROOT = Path(__file__).resolve().parents[2]
SERVER = "edhs-gate -p office.pub --seen gate.db --create --accept=seat --listen 127.0.0.1:0"
EARLY = "2020-05-17T18:00:00Z"


class Server:
    def __init__(self, process):
        self.process = process
        self.link = process.stdout.readline().decode()
        match = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/#steward=(\w{32,})\n", self.link)
        assert match, self.link + Path("stderr").read_text()
        self.port, self.token = int(match[1]), match[2]

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def request(self, path, body=None, headers=None, connection=None, method=None):
        """A POST if there is a body. The headers are by default the token."""
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        body = json.dumps(body) if isinstance(body, dict) else body
        with ExitStack() as stack:
            connection = connection or stack.enter_context(closing(self.connect()))
            connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
            return response

    def json(self, path, body=None, connection=None):
        response = self.request(path, body, connection=connection)
        assert response.status == 200, response.body
        return json.loads(response.body)

    def scan(self, payload, connection=None, **members):
        return self.json("/scans", {"payload": payload, "scan": os.urandom(8).hex()} | members, connection)


@contextmanager
def serving(flags="", command=SERVER):
    with (
        open("stderr", "ab") as log,
        subprocess.Popen(f"{command} {flags}".split(), stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            yield Server(process)
        finally:
            process.kill()


@pytest.fixture
def server(issue):
    with serving() as running:
        yield running


def seats(count):
    return [f"seat {i}" for i in range(count)]


def test_it_answers_as_batch_unpack_does_and_shares_its_database(sh, issue, server):
    first, second = issue(seats(2))
    scans = [first, first, *issue(["stall"]), *issue(["seat 5"], "eve"), "?", first[:80] + "\x01"]
    alone = "edhs batch-unpack -p office.pub --accept seat --seen alone.db --create --gate north --json"
    for scan, expected in zip(scans, answers(sh(alone, 2, lines(scans)).stdout), strict=True):
        answer = server.scan(scan, gate="north")
        assert ("first_seen" in answer) == (answer["status"] in ("valid", "duplicate"))
        same = {"line": 1, "first_seen": None} | ({"gate": "north"} if "first_seen" in answer else {})
        assert answer | {"first_seen": None} == expected | same

    beside = answers(sh(f"{GATE} {SEEN} --gate desk --json", 1, lines([first, second])).stdout)
    assert [(each["status"], each.get("gate")) for each in beside] == [
        ("duplicate", "north"),
        ("valid", None),
    ]
    assert server.scan(second)["gate"] == "desk"
    listed = answers(server.request("/admitted").body)
    assert [(each["message"], each["signer"], each["gate"]) for each in listed] == [
        ("seat 0", "office.pub", "north"),
        ("seat 1", "office.pub", "desk"),
    ]
    assert server.json("/count") == json.loads(sh("edhs admissions count --seen gate.db --json").out)


def test_of_many_phones_one_admits(issue, server):
    scans = issue(seats(10))
    with ThreadPoolExecutor(20) as pool:
        got = list(pool.map(server.scan, [scan for scan in scans for _ in range(20)]))
        retried = list(pool.map(lambda scan: server.scan(scan, scan="one"), issue(["seat x"]) * 20))
    assert Counter(each["message"] for each in got if each["status"] == "valid") == Counter(seats(10))
    assert {each["status"] for each in retried} == {"valid"}


def test_a_scan_that_is_sent_again_gets_its_first_answer(sh, issue):
    ticket, other = issue(seats(2))
    with serving() as server:
        valid, duplicate = server.scan(ticket, scan="1"), server.scan(ticket, scan="2")
        assert server.json("/undo", {"message": "seat 0"}) == {"undone": True}
        assert server.request("/scans", {"payload": other, "scan": "1"}).status == 409
        link = server.link.partition("#")[2]
    with serving("-r office.pub -p agency.pub") as server:
        assert server.link.endswith(link)
        assert [server.scan(ticket, scan=name) for name in "12"] == [valid, duplicate]
        assert (valid["status"], duplicate["status"]) == ("valid", "duplicate")
        assert server.scan(ticket)["status"] == "refused" and server.json("/count")["admitted"] == 0
    with serving("--new-token") as server:
        assert not server.link.endswith(link)


def test_nothing_is_stored_searched_or_listed_without_the_token(issue, server):
    [ticket] = issue(seats(1))
    server.scan(*issue(["seat of Ada"]))
    before = Path("gate.db").read_bytes()
    bodies = {"payload": ticket, "scan": "1", "message": "seat of Ada", "first_seen": EARLY}
    requests = [
        ("/scans", bodies),
        ("/admitted", None),
        ("/admitted", bodies),
        ("/undo", bodies),
        ("/count", None),
    ]
    for given in [None, "", "Bearer", "Bearer ", f"Bearer {server.token[:-1]}", f"Basic {server.token}"]:
        for path, body in requests:
            response = server.request(
                f"{path}?steward={server.token}", body, {"Authorization": given} if given else {}
            )
            assert response.status == 401 and b"Ada" not in response.body
            assert response.headers["Referrer-Policy"] == "no-referrer"
    assert Path("gate.db").read_bytes() == before and Path("gate.db").stat().st_mode & 0o007 == 0
    server.process.terminate()
    assert server.process.wait(60) == 0 and "stopped, with 1 admitted" in Path("stderr").read_text()
    assert server.token not in Path("stderr").read_text() + server.process.stdout.read().decode()


def test_what_a_phone_did_by_itself_is_sent_in_and_passed_on(issue, server):
    tickets = issue(seats(3))
    server.scan(tickets[0], gate="north")
    cursor = server.request("/admitted").headers["Edhs-Cursor"]
    server.scan(tickets[1], gate="south", scan="1")  # Its answer is lost, and the phone decides alone.
    offline = "".join(
        json.dumps(
            {"message": seat, "signer": "office", "first_seen": EARLY, "gate": "south", "scan": str(i)}
        )
        + "\n"
        for i, seat in enumerate(seats(3))
    )
    report = server.json("/admitted", offline)
    [twice] = report.pop("twice")
    assert report == {"added": 1, "undone": 0, "known": 1}
    assert (twice["message"], twice["gate"], twice["again_gate"]) == ("seat 0", "north", "south")
    assert "got in twice" in Path("stderr").read_text()
    assert server.json("/admitted", offline) == {"added": 0, "undone": 0, "known": 3, "twice": []}

    undo = {"message": "seat 2", "gate": "east", "scan": "u"}
    assert server.json("/undo", undo) == {"undone": True}
    assert server.scan(tickets[2], gate="east", scan="back")["status"] == "valid"
    assert server.json("/undo", undo) == {"undone": True}
    assert server.json("/undo", undo | {"scan": "v", "at": EARLY}) == {"undone": False}
    assert server.scan(tickets[2])["status"] == "duplicate"

    news = server.request(f"/admitted?after={cursor}")
    assert [(each["status"], each["message"], each["scan"]) for each in answers(news.body)] == [
        ("valid", "seat 1", "1"),
        ("twice", "seat 0", "0"),
        ("valid", "seat 2", "2"),
        ("undone", "seat 2", "u"),
        ("valid", "seat 2", "back"),
    ]
    assert server.request(f"/admitted?after={news.headers['Edhs-Cursor']}").body == b""
    assert server.request("/admitted?after=1000").status == 410


def test_keys_json_follows_the_gates_files(sh, issue):
    [ticket] = issue(seats(1))
    Path("refunds").write_text("message\n")
    with serving("--cancelled refunds") as server:
        first = server.request("/keys.json", headers={})
        cached = {"If-None-Match": first.headers["ETag"]}
        assert server.request("/keys.json", headers=cached).status == 304
        Path("refunds").write_text("message\nseat 0\n")
        assert server.scan(ticket)["status"] == "refused"
        Path("keys.json").write_bytes(server.request("/keys.json", headers=cached).body)
    assert "seat 0" not in Path("keys.json").read_text()
    scans = lines([ticket, *issue(["stall", "seat 1"])])
    assert statuses(sh("edhs batch-unpack -p keys.json --json", 1, scans)) == ["refused", "refused", "valid"]


def test_only_the_pages_files_are_served(sh, issue):
    sh("""mkdir -p site/sub site/.git; cd site; echo page > index.html; echo code > sub/a.wasm
          echo x > .git/a.js; cp ../office.key .; cp office.key keys.json
          ln -s ../office.key link.js; echo x > ../outside.js""")
    with serving("--site site") as server:
        assert server.request("/", headers={}).body == b"page\n"
        assert server.request("/sub/a.wasm?v=1", headers={}).headers["Content-Type"] == "application/wasm"
        assert "keys" in server.json("/keys.json")
        for path in ["/office.key", "/link.js", "/.git/a.js", "/../outside.js", "/%2e%2e/outside.js", "/sub"]:
            assert server.request(path).status == 404
    assert "index.html" in sh(f"{SERVER} --site .", 2).err


def test_bad_requests_get_their_cause_and_store_nothing(issue, server):
    [ticket] = issue(seats(1))
    for path, body, status, cause in [
        ("/scans", ticket, 400, "JSON"),
        ("/scans", b'{"payload":"\xff"}', 400, "UTF-8"),
        ("/scans", {}, 400, "no payload"),
        ("/scans", {"payload": 7}, 400, "string"),
        ("/scans", {"payload": ticket, "gate": "g" * 129}, 400, "128 bytes"),
        ("/scans", {"payload": ticket + " " * 20_000}, 413, "16 KiB"),
        ("/scans", None, 405, "POST"),
        ("/keys.json", "{}", 405, "GET"),
        ("/admitted", json.dumps({"message": "a", "first_seen": EARLY}) + "\n?", 400, "line 2"),
        ("/admitted?after=-1", None, 400, "number"),
        ("/undo", {}, 400, "message"),
    ]:
        response = server.request(path, body)
        assert response.status == status and cause in json.loads(response.body)["error"]
    assert server.request("/scans", "", {"Content-Length": str(1 << 40)}).status == 413
    with pytest.raises(ConnectionError):
        server.request("/admitted", (b"\n" * 65536 for _ in range(400)))
    assert server.json("/count")["admitted"] == 0
    name = "'); DROP TABLE seen;--\x00\x1b\u202e"
    server.scan(ticket, gate=name)
    assert server.json("/count")["gates"] == [{"gate": name, "admitted": 1}]


def test_idle_and_slow_connections_are_closed_and_stop_nobody(issue, server):
    tickets = issue(seats(3))
    with ExitStack() as stack:
        steward = stack.enter_context(closing(server.connect()))
        server.scan(tickets[0], steward)
        crowd = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))) for _ in range(850)
        ]
        assert server.scan(tickets[1])["status"] == "valid"
        assert server.scan(tickets[2], steward)["status"] == "valid"
        assert crowd[0].recv(1) == b""

        slow = crowd[-1]
        slow.sendall(b"POST /scans HTTP/1.1\r\nSlow: ")
        with pytest.raises(ConnectionError):
            for _ in range(300):
                slow.sendall(b"a")
                time.sleep(0.2)
        assert crowd[-2].recv(1) == b""


def test_deep_forgeries_stop_nobody(issue):
    """Each of them would search for days."""
    [forged] = issue(seats(1), "eve")
    with serving("--max-bits 64 --max-memory 0 --threads 1") as server, ExitStack() as stack:
        flood = [stack.enter_context(closing(server.connect())) for _ in range(70)]
        for each in flood:
            each.request(
                "POST", "/scans", json.dumps({"payload": forged}), {"Authorization": f"Bearer {server.token}"}
            )
        assert [server.scan(ticket)["status"] for ticket in issue(seats(3))] == ["valid"] * 3
        assert select.select([each.sock for each in flood], [], [], 60)[0]  # The crowd is thinned.
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert {each.getresponse().status for each in flood} == {503}


def test_after_sigkill_nobody_who_was_admitted_is_missing(issue):
    chance, told, tickets = random.Random(9), {}, iter(issue(seats(4000)))
    unanswered = []

    def phone(server, has_answer):
        with closing(server.connect()) as connection:
            for ticket in tickets:
                try:
                    answer = server.scan(ticket, connection, scan=ticket[:100])
                except (OSError, http.client.HTTPException):
                    return unanswered.append(ticket)
                told[answer["message"]] = answer["status"]
                has_answer.set()

    for _ in range(8):
        with serving() as server, ThreadPoolExecutor(8) as pool:
            has_answer = threading.Event()
            phones = [pool.submit(phone, server, has_answer) for _ in range(8)]
            assert has_answer.wait(60)
            time.sleep(chance.random() * 0.05)
            server.process.kill()
            [each.result() for each in phones]
    with serving() as server:
        assert set(told.values()) == {"valid"}
        assert set(told) <= {each["message"] for each in answers(server.request("/admitted").body)}
        assert {server.scan(ticket, scan=ticket[:100])["status"] for ticket in unanswered} == {"valid"}
        assert server.json("/count")["admitted"] == len(told) + len(unanswered)
    assert query("PRAGMA integrity_check") == [("ok",)]


def test_a_lost_database_admits_nobody(issue, server):
    os.remove("gate.db")
    response = server.request("/scans", {"payload": issue(seats(1))[0]})
    assert response.status == 503 and "deleted" in Path("stderr").read_text()


def test_what_is_wrong_at_the_start_is_said_and_makes_no_database(sh, server):
    other = "edhs-gate -p office.pub --seen new.db"
    for flags, cause in [
        ("--create --listen 127.0.0.1:0", "--accept"),
        ("--accept= --listen 127.0.0.1:0", "--create"),
        ("--create --accept= --listen 8080", "HOST:PORT"),
        (f"--create --accept= --listen 127.0.0.1:{server.port}", "in use"),
    ]:
        result = sh(f"{other} {flags}", 2)
        assert cause in result.err and result.out == "" and not Path("new.db").exists()
    assert "Usage: edhs-gate [OPTIONS]" in sh("edhs-gate --help").out


def test_a_terminal_shows_the_link_as_a_code(sh, issue):
    master, terminal = pty.openpty()
    with subprocess.Popen(f"{SERVER} --url https://gate.example.org/".split(), stdout=terminal) as process:
        os.close(terminal)
        shown = os.read(master, 1)
        process.terminate()
        with suppress(OSError):
            while piece := os.read(master, 65536):
                shown += piece
    link, *rows = re.sub(r"\x1b\[[\d;]*m", "", shown.decode()).splitlines()
    assert link.startswith("https://gate.example.org/#steward=")
    halves = [["01"[cell not in light] * 4 for cell in row] for row in rows for light in ("█▀", "█▄")]
    pixels = ["".join(half) for half in halves for _ in range(4)]
    Path("code.pbm").write_text(f"P1 {len(pixels[0])} {len(pixels)}\n" + "\n".join(pixels) + "\n")
    assert sh("zbarimg --quiet --nodbus --raw code.pbm").out == link + "\n"


def test_the_made_up_tickets_get_the_answers_that_their_names_promise(sh):
    with serving(command=f"{ROOT}/src/front/gate/try demo --listen 127.0.0.1:0") as server:
        issued = answers(Path("demo/issued.jsonl").read_bytes())
        assert {each["id"]: server.scan(each["payload"])["status"] for each in issued} == {
            **{f"good-{i}": "valid" for i in (1, 2, 3)},
            **{"refunded": "refused", "other-event": "refused", "forged": "invalid"},
        }


@pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
def test_behind_caddy(issue, server):
    """With the docs' line, under a certificate of Caddy's own that only this test trusts."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = re.search(r"^ *reverse_proxy .*:", (ROOT / "docs/qr.md").read_text(), re.MULTILINE)[0]
    Path("Caddyfile").write_text(f"""{{
            admin off
            auto_https disable_redirects
            skip_install_trust
            storage file_system {Path.cwd()}/caddy
        }}
        https://localhost:{port} {{
            bind 127.0.0.1
            tls internal
            log
            {line}{server.port}
        }}""")
    environment = os.environ | {
        name: str(Path.cwd()) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    }
    with (
        open("caddy.log", "w") as log,
        subprocess.Popen(["caddy", "run"], stderr=log, env=environment) as caddy,
    ):
        try:
            for attempts_left in reversed(range(600)):
                try:
                    trust = ssl.create_default_context(cafile="caddy/pki/authorities/local/root.crt")
                    phone = http.client.HTTPSConnection("localhost", port, context=trust, timeout=60)
                    phone.sock = trust.wrap_socket(
                        socket.create_connection(("127.0.0.1", port)), server_hostname="localhost"
                    )
                    break
                except OSError:
                    assert attempts_left and caddy.poll() is None, Path("caddy.log").read_text()
                    time.sleep(0.1)
            with closing(phone):
                [ticket] = issue(seats(1))
                assert [server.scan(ticket, phone)["status"] for _ in range(2)] == ["valid", "duplicate"]
                assert server.request("/admitted", headers={}, connection=phone).status == 401
                assert server.request("/keys.json", headers={}, connection=phone).headers["Edhs-Gate"] == "1"
        finally:
            caddy.terminate()
    log = Path("caddy.log").read_text()
    assert "/scans" in log and server.token not in log


def test_an_undo_that_found_nobody_finds_nobody_again(server, issue):
    undo = {"message": "seat 1", "scan": "u1"}
    assert server.json("/undo", undo) == {"undone": False}
    assert server.scan(issue(["seat 1"])[0])["status"] == "valid"
    assert server.json("/undo", undo) == {"undone": False}
    assert server.json("/undo", undo | {"scan": "u2"}) == {"undone": True}


def test_a_new_token_reaches_every_server_of_the_database(server):
    with serving("--new-token") as second:
        time.sleep(1.1)
        new = {"Authorization": f"Bearer {second.token}"}
        admission = {"message": "seat 1", "first_seen": EARLY}
        assert server.request("/admitted", admission, new).status == 401  # It must be sent again.
        assert json.loads(server.request("/admitted", admission, new).body)["added"] == 1
        assert server.request("/count").status == 401
