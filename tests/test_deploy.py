"""The deployment files, as far as they can be checked without a container engine."""

import re
from pathlib import Path

import kubernetes_validate
import pytest
import yaml
from prometheus_client import CollectorRegistry, generate_latest

from memsieve.proxy.cluster.link import Link
from memsieve.proxy.config import load_config

CONFIGS = Path(__file__).parents[1] / "configs"
DEPLOY = CONFIGS / "deploy"


@pytest.mark.parametrize("path", [DEPLOY / "memsieve.yaml", *(CONFIGS / "examples").iterdir()])
def test_each_example_config_loads_and_has_principals(path):
    assert load_config(path).principals


def test_the_kubernetes_objects_fit_their_schemas_and_their_config_loads(tmp_path):
    config_map, stateful_set = yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
    for document in (config_map, stateful_set):
        kubernetes_validate.validate(document, "1.33", strict=True)
    (tmp_path / "memsieve.yaml").write_text(config_map["data"]["memsieve.yaml"])
    (sidecar,) = stateful_set["spec"]["template"]["spec"]["initContainers"]
    port = load_config(tmp_path / "memsieve.yaml").admin_listen.port
    assert sidecar["ports"] == [{"name": "admin", "containerPort": port}]


async def test_alerts_and_the_dashboard_name_only_metrics_that_exist(start):
    proxy, of_redis = await start(), CollectorRegistry()
    Link("redis://127.0.0.1", proxy.service.keyring, of_redis, {})
    served = (await proxy.send("GET /metrics", admin=True)).body + generate_latest(of_redis)
    text = (DEPLOY / "alerts.yaml").read_text() + (DEPLOY / "grafana.json").read_text()
    used = {name.removesuffix("_bucket") for name in re.findall(r"memsieve_\w+", text)}
    assert len(used) > 10
    assert used <= set(re.findall(r"# TYPE (\w+)", served.decode()))
