"""The deployment files name real flags and routes, and HAProxy never sends a write twice."""

import http.client
import re
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

import slow
from contract import ROOT
from harness import OCTETS, PATIENCE, Connection, run, wait_until
from scrape import metrics


@pytest.mark.parametrize(
    "path", ["Dockerfile", "docker/compose.yaml", "docker/kubernetes.yaml", "docker/smoke-test.sh"]
)
def test_each_variable_is_a_flag(path):
    flags = re.findall(r"^  --([a-z-]+)", run("--help").stdout, re.M)
    named = set(re.findall(r"\bTRIGON_(\w+)", (ROOT / path).read_text()))
    assert named and named <= {flag.upper().replace("-", "_") for flag in flags}


def test_kubernetes_probes_pass_without_a_token(start):
    server = start("--read-token", "a-token-that-probes-lack")
    deployment = next(yaml.safe_load_all((ROOT / "docker/kubernetes.yaml").read_text()))
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    for probe in "readinessProbe", "livenessProbe":
        assert server.get(container[probe]["httpGet"]["path"]).status == 200


def test_kubernetes_gives_the_index_folder_a_volume_with_room_beyond_the_spools():
    pod = next(yaml.safe_load_all((ROOT / "docker/kubernetes.yaml").read_text()))["spec"]["template"]["spec"]
    (container,), (volume,) = pod["containers"], pod["volumes"]
    variables = {variable["name"]: variable.get("value") for variable in container["env"]}
    assert container["volumeMounts"] == [{"name": volume["name"], "mountPath": variables["TRIGON_INDEX_DIR"]}]
    storage = container["resources"]["limits"]["ephemeral-storage"]
    sizes = variables["TRIGON_MAX_SPOOL"], volume["emptyDir"]["sizeLimit"], storage
    spools, folder, whole = (int(size.removesuffix("Gi")) for size in sizes)
    assert spools < folder < whole


def test_the_image_keeps_segments_in_its_volume():
    text = (ROOT / "Dockerfile").read_text()
    volume = re.search(r"^VOLUME (\S+)", text, re.M)[1]
    assert re.search(r"TRIGON_INDEX_DIR=(\S+)", text)[1].startswith(f"{volume}/")


def test_the_image_has_certificates_for_verify_full():
    slim, full = (ROOT / "Dockerfile").read_text().split("\nFROM ")[-2:]
    assert re.search(r"apt-get install .*\bca-certificates\b", slim) and full.startswith("slim\n")


class DyingReplica(BaseHTTPRequestHandler):
    """Always ready. Whichever replica gets the first other request hangs up on it, as if killed."""

    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/readyz":
            self.server.reached.append(self.server.server_port)
            if len(self.server.reached) == 1:
                return
        self.send_response(200)
        self.end_headers()

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer


@contextmanager
def haproxy_before(haproxy, *ports):
    """Gives the address of HAProxy before two replicas."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        variables = {f"REPLICA_{number}": f"127.0.0.1:{port}" for number, port in enumerate(ports, 1)}
        variables["PROXY_ADDRESS"] = f"fd@{listener.fileno()}"
        command = [haproxy, "-f", ROOT / "docker/haproxy.cfg"]
        with subprocess.Popen(command, env=variables, pass_fds=[listener.fileno()]) as process:
            try:
                yield listener.getsockname()
            finally:
                process.terminate()


@pytest.fixture
def proxy(haproxy):
    """A connection to HAProxy before two such replicas, and the ports of those that requests then reach."""
    reached, ports = [], []
    with ExitStack() as stack:
        for _ in range(2):
            replica = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), DyingReplica))
            replica.reached = reached
            threading.Thread(target=replica.serve_forever, args=[0.01]).start()
            stack.callback(replica.shutdown)
            ports.append(replica.server_port)
        address = stack.enter_context(haproxy_before(haproxy, *ports))
        connection = http.client.HTTPConnection(*address, timeout=PATIENCE)
        yield stack.enter_context(closing(connection)), reached


@pytest.mark.parametrize(
    "method, status, tries",
    [("GET", 200, 2), ("POST", 200, 2), ("PUT", 502, 1), ("PATCH", 502, 1), ("DELETE", 502, 1)],
)
def test_haproxy_tries_the_other_replica_for_queries_only(proxy, method, status, tries):
    connection, reached = proxy
    connection.request(method, "/v1/layers/any")
    assert connection.getresponse().status == status
    assert len(reached) == len(set(reached)) == tries


def test_haproxy_tries_the_other_replica_for_a_query_whose_body_comes_after_its_head(proxy):
    connection, reached = proxy
    connection.putrequest("POST", "/v1/layers/any")
    connection.putheader("Content-Length", 2)
    connection.endheaders()
    time.sleep(0.2)
    connection.send(b"{}")
    assert connection.getresponse().status == 200
    assert len(set(reached)) == 2


@pytest.mark.concurrent
def test_a_job_is_cancelled_when_its_client_leaves_haproxy(start_slow, haproxy):
    server = start_slow("--threads", 1, "--timeout", 10 * PATIENCE)
    with haproxy_before(haproxy, server.address[1], server.address[1]) as address:
        with Connection(address) as client:
            client.send("POST", slow.TARGET, slow.POINTS, OCTETS)
            wait_until(lambda: metrics(server)["trigon_jobs_running"] == 1)
        wait_until(lambda: metrics(server)["trigon_jobs_running"] == 0, 10)
