"""Holds replies against openapi.yaml."""

import gzip
import json
import re
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
DOCUMENT = yaml.safe_load((ROOT / "openapi.yaml").read_text())
RESOLVER = jsonschema.RefResolver.from_schema(DOCUMENT)
PROBLEM = {"$ref": "#/components/schemas/Problem"}
# Validation takes some microseconds an item, so long lists are checked at both ends.
SAMPLE = 200
# All that `default` stands for: any request may bring a body that is too large, wrongly encoded or without
# room on the disk, or find the server short of time, memory or threads.
ANY_ROUTE = {413, 415, 503, 507}
# Without an operation: bad framing, no token, a refused preflight, no such path, no such method.
NO_ROUTE = ANY_ROUTE | {400, 401, 403, 404, 405}


def resolve(node):
    return resolve(RESOLVER.resolve(node["$ref"])[1]) if "$ref" in node else node


def find_operation(method, path):
    for template, item in DOCUMENT["paths"].items():
        if re.fullmatch("[^/]+".join(map(re.escape, re.split(r"\{\w+\}", template))), path):
            return item.get("get" if method == "HEAD" else method.lower())
    return None


def sample(value):
    if isinstance(value, dict):
        return {name: sample(member) for name, member in value.items()}
    if isinstance(value, list) and len(value) > 2 * SAMPLE:
        return value[:SAMPLE] + value[-SAMPLE:]
    return value


def described_content(method, path, reply):
    if method == "OPTIONS" and reply.status == 204:  # a preflight, on any path
        return {}
    operation = find_operation(method, path)
    if operation is None:
        assert reply.status in NO_ROUTE, f"openapi.yaml lacks {method} {path}, which gave {reply.status}"
        return {"application/problem+json": {"schema": PROBLEM}}
    responses = {str(key): value for key, value in operation["responses"].items()}
    key = str(reply.status)
    if key not in responses and reply.status in ANY_ROUTE:
        key = "default"
    assert key in responses, f"openapi.yaml gives {method} {path} no {reply.status}: {reply.body[:300]}"
    response = resolve(responses[key])
    for name, header in response.get("headers", {}).items():
        assert name in reply.headers or not resolve(header).get("required"), f"no {name} header"
    return response.get("content", {})


def check(method, target, reply):
    content = described_content(method, target.partition("?")[0], reply)
    assert reply.headers["X-Request-Id"]
    assert reply.headers["Server-Timing"] or not target.startswith("/v1/")
    if reply.status == 503 and method != "HEAD":
        assert bool(reply.headers["Retry-After"]) != (b"trying again will not help" in reply.body)
    if not content:
        assert reply.body == b""
        return
    media_type = reply.headers.get_content_type()
    assert media_type in content, f"{method} {target}: {reply.status} is not documented as {media_type}"
    if method == "HEAD" or not media_type.endswith("json"):
        return
    document = json.loads(gzip.decompress(reply.body) if reply.headers["Content-Encoding"] else reply.body)
    jsonschema.Draft202012Validator(content[media_type]["schema"], RESOLVER).validate(sample(document))
    if reply.status >= 400:
        assert document["status"] == reply.status
    if reply.status == 405:
        assert reply.headers["Allow"]
