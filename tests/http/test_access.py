"""Tokens, and the rule for writes beyond loopback."""

import re

import pytest

from contract import DOCUMENT
from harness import WORLD, run
from shapes import box

WRITE, READ = "w-7Gq2+secret/one=", "r-4Zk9.secret_two"
TOKENS = "--write-token", WRITE, "--read-token", READ
LAYER = "/v1/layers/zones"
SQUARE = box(0, 0, 2, 2)
OPERATIONS = [
    (method.upper(), re.sub(r"\{\w+\}", "x", path.replace("{file}", "main.js")), operation)
    for path, item in DOCUMENT["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
]


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def on_every_address(start, *flags, **options):
    server = start("--host", "0.0.0.0", *flags, **options)
    server.address = "127.0.0.1", server.address[1]
    return server


def test_every_route_needs_the_token_that_its_method_calls_for(start):
    server = start(*TOKENS)
    for method, path, operation in OPERATIONS:
        replies = [server.request(method, path, None, bearer(token)) for token in (None, "x", READ, WRITE)]
        refusals = [reply.status if reply.status in (401, 403) else None for reply in replies]
        if path in ("/", "/playground/main.js", "/healthz", "/readyz", "/openapi.yaml"):
            assert [reply.status for reply in replies] == [200] * 4 and operation["security"] == []
        elif method in ("PUT", "PATCH", "DELETE"):
            assert refusals == [401, 401, 403, None], (method, path)
        else:
            assert refusals == [401, 401, None, None], (method, path)


def test_a_refusal_says_why_and_changes_nothing(start):
    server = start(*TOKENS)
    for token, status, code, error in [
        (None, 401, "unauthorized", ""),
        ("other", 401, "unauthorized", ', error="invalid_token"'),
        (READ, 403, "forbidden", ', error="insufficient_scope"'),
    ]:
        reply = server.put(LAYER, SQUARE, bearer(token))
        reply.problem(status, code)
        assert reply.headers["WWW-Authenticate"] == f'Bearer realm="trigon"{error}'
    server.get(LAYER, bearer(READ)).problem(404)
    assert server.put(LAYER, SQUARE, bearer(WRITE)).status == 201


def test_only_the_whole_token_passes(start):
    server = start(*TOKENS)
    wrong = [READ[:-1], READ + "x", READ.upper(), "x" + READ[1:], READ[:-1] + "x", "", "x" * 5000]
    for value in [*(f"Bearer {token}" for token in wrong), READ, f"Basic {READ}"]:
        server.get("/v1/layers", {"Authorization": value}).problem(401)
    for value in [f"bearer {READ}", f"BEARER   {READ}"]:
        assert server.get("/v1/layers", {"authorization": value}).status == 200


def test_no_spelling_of_a_path_avoids_the_check(start):
    with start(*TOKENS).connect() as connection:
        for path in ["/v1/layers/", "http://x/v1/layers", "//v1/layers", "/%761/layers", "/metrics/"]:
            connection.send("GET", path)
            status, headers = connection.read_head()
            connection.stream.read(int(headers["Content-Length"]))
            assert status in (401, 404), path


def test_a_write_token_alone_leaves_reads_open(start):
    server = start("--write-token", WRITE, "--anonymous-writes")
    server.put(LAYER, SQUARE).problem(401)
    assert server.get("/v1/layers").status == server.get("/metrics").status == 200


def test_a_read_token_alone_guards_writes_too(start):
    server = start("--read-token", READ)
    server.put(LAYER, SQUARE).problem(401)
    assert server.put(LAYER, SQUARE, bearer(READ)).status == 201


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Length": 1 << 27},
        {"Content-Length": 9, "Expect": "100-continue"},
        {"Transfer-Encoding": "chunked"},
    ],
)
def test_a_refusal_comes_before_the_body(start, headers):
    with start(*TOKENS).connect() as connection:
        connection.send_head("PUT", LAYER, headers)
        connection.receive("PUT", LAYER).problem(401)
        assert connection.ends()


def test_a_client_that_sends_its_body_anyway_sees_the_refusal_and_costs_no_memory(start):
    server = start("--write-token", WRITE)
    server.put(LAYER, bytes(30 << 20)).problem(401)
    assert int(re.search(rb"\ntrigon_memory_peak_bytes (\d+)", server.get("/metrics").body)[1]) < 4 << 20


def test_a_refusal_without_a_body_keeps_the_connection(start):
    with start(*TOKENS).connect() as connection:
        connection.request("GET", "/v1/layers").problem(401)
        assert connection.request("GET", "/v1/layers", None, bearer(READ)).status == 200


def test_beyond_loopback_writes_are_refused_and_queries_work(start):
    server = on_every_address(start, "--layer", f"world={WORLD}")
    assert "--anonymous-writes" in server.put(LAYER, SQUARE).problem(403, "forbidden")["detail"]
    server.delete(LAYER).problem(403, "forbidden")
    job = {"points": [[2.35, 48.85]], "select": "properties.name"}
    assert server.post("/v1/layers/world/locate", job).json()["matches"] == ["France"]
    assert (server.logged("access")["reads"], server.logged("access")["writes"]) == ("open", "refused")


@pytest.mark.parametrize(
    "flags, variable, token, status",
    [
        (["--anonymous-writes"], "", None, 201),
        ([], "True", None, 201),
        ([], "0", None, 403),
        (["--anonymous-writes=false"], "1", None, 403),
        (["--write-token", WRITE], "", WRITE, 201),
        (["--read-token", READ], "", READ, 403),
    ],
)
def test_what_allows_writes_beyond_loopback(start, flags, variable, token, status):
    server = on_every_address(start, *flags, env={"TRIGON_ANONYMOUS_WRITES": variable})
    assert server.put(LAYER, SQUARE, bearer(token)).status == status


@pytest.mark.parametrize("host", ["localhost", "127.0.0.2"])
def test_on_loopback_writes_are_open(start, host):
    assert start("--host", host).put(LAYER, SQUARE).status == 201


@pytest.mark.parametrize("form", ["{}", "{}\n", "\ufeff{}\r\n", "\n {} \n\n"])
def test_a_token_file_may_be_saved_by_any_editor(start, tmp_path, form):
    (tmp_path / "token").write_bytes(form.format(WRITE).encode())
    server = start(env={"TRIGON_WRITE_TOKEN_FILE": str(tmp_path / "token")})
    assert [server.put(LAYER, SQUARE, bearer(token)).status for token in (None, WRITE)] == [401, 201]


def test_either_flag_for_a_token_wins_over_either_variable(start, tmp_path):
    (tmp_path / "token").write_text(READ)
    server = start("--read-token-file", tmp_path / "token", env={"TRIGON_READ_TOKEN": "old"})
    assert [server.get("/metrics", bearer(token)).status for token in ("old", READ)] == [401, 200]


@pytest.mark.parametrize("contents", [b"", b"\n", b"secret\nsecret", "secret".encode("utf-16"), b"s" * 4097])
def test_a_file_without_one_token_stops_the_start(tmp_path, contents):
    (tmp_path / "token").write_bytes(contents)
    result = run("--read-token-file", tmp_path / "token")
    assert result.returncode == 2 and "--read-token-file must be a UTF-8 file" in result.stderr


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--write-token", ""], "visible ASCII"),
        (["--write-token", "a secret"], "visible ASCII"),
        (["--write-token", "secret", "--write-token-file", "secret"], "the only flag"),
        (["--write-token-file", "secret"], "a file that exists"),
        (["--write-tokn=secret"], "unknown flag"),
        (["--anonymous-writes=maybe"], "true or false"),
    ],
)
def test_a_mistake_is_explained_without_the_token(flags, words):
    result = run(*flags)
    assert result.returncode == 2 and words in result.stderr and "secret" not in result.stderr


def test_tokens_stay_out_of_the_log_and_of_replies(start):
    server = start(*TOKENS, "--access-log")
    replies = [server.put(LAYER, SQUARE, bearer(token)) for token in (WRITE, READ, "wrong-secret")]
    replies += [server.get(f"/v1/layers?access_token={READ}"), server.get("/metrics", bearer(READ))]
    server.stop()
    log = server.log_path.read_text()
    assert log.count('"message":"request"') == 5 and "secret" not in log
    assert not any(b"secret" in reply.body + reply.headers.as_bytes() for reply in replies)


TRIANGLE = [[0, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    "origin",
    [
        "http://maps.example:8080",
        "null",
        "http://localhost.example",
        "http://127.0.0.1.example",
        "http://[x]",
    ],
)
def test_a_page_under_another_name_reads_but_does_not_write_without_a_token(server, origin):
    page = {"Origin": origin}
    assert server.put("/v1/meshes/page", {"points": TRIANGLE}).status in (200, 201)
    for method in "PUT", "PATCH", "DELETE":
        refusal = server.request(method, "/v1/meshes/page", None, page).problem(403, "forbidden")
        assert "--cors-origin" in refusal["detail"]
    assert server.post("/v1/meshes/page/sample", {"points": []}, page).status == 200


@pytest.mark.parametrize("origin", ["http://localhost:8080", "https://192.0.2.7", "http://[::1]:8080"])
def test_a_page_under_localhost_or_an_address_writes(server, origin):
    assert server.put("/v1/layers/page", TRIANGLE, {"Origin": origin}).status in (200, 201)


@pytest.mark.parametrize(
    "flag, value",
    [
        ("--cors-origin", "http://maps.example"),
        ("--cors-origin", "*"),
        ("--write-token", "a-token-for-the-page"),
    ],
)
def test_a_page_writes_if_it_is_listed_or_has_the_token(start, flag, value):
    headers = {"Origin": "http://maps.example", "Authorization": "Bearer a-token-for-the-page"}
    assert start(flag, value).put("/v1/layers/page", TRIANGLE, headers).status == 201
