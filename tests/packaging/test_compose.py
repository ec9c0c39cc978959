"""docker/compose.yaml, as Docker Compose itself reads it. No Docker engine is needed."""

import json
import re
import shutil

import pytest

from shell import ROOT, shell

pytestmark = pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose")

CONFIG = "docker-compose --env-file /dev/null --file docker/compose.yaml config --format json"
SECRETS = {"DATABASE_PASSWORD": "p@ss/word", "TRIGON_WRITE_TOKEN": "token"}


def test_the_proxy_reaches_replicas_that_reach_the_database() -> None:
    services = json.loads(shell(CONFIG, ROOT, **SECRETS))["services"]
    proxy, database = services["proxy"]["environment"], services["database"]["environment"]
    assert set(proxy) == set(re.findall(r'"\$(\w+)"', (ROOT / "docker/haproxy.cfg").read_text()))
    user = database["POSTGRES_USER"]
    for address in proxy["REPLICA_1"], proxy["REPLICA_2"]:
        replica = services[address.removesuffix(":8080")]["environment"]
        assert replica["TRIGON_STORE"] == f"postgresql://{user}@database/{user}"
        assert replica["PGPASSWORD"] == database["POSTGRES_PASSWORD"] == SECRETS["DATABASE_PASSWORD"]
        assert replica["TRIGON_WRITE_TOKEN"] == SECRETS["TRIGON_WRITE_TOKEN"]


def test_each_replica_has_a_volume_of_its_own_for_segments() -> None:
    services = json.loads(shell(CONFIG, ROOT, **SECRETS))["services"]
    sources = set()
    for replica in services["replica-1"], services["replica-2"]:
        (volume,) = replica["volumes"]
        assert replica["environment"]["TRIGON_INDEX_DIR"].startswith(volume["target"] + "/")
        sources.add(volume["source"])
    assert len(sources) == 2


@pytest.mark.parametrize("name", SECRETS)
def test_it_does_not_start_without_a_secret(name: str) -> None:
    assert name in shell(f"! {CONFIG} 2>&1", ROOT, **{**SECRETS, name: ""})
