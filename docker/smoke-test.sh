#!/usr/bin/env bash
# Checks that an image runs as a non-root user, locates points, guards writes, keeps them in its volume
# and stops cleanly.
#   docker/smoke-test.sh [IMAGE]   starts IMAGE (default: trigon) with Docker
#   docker/smoke-test.sh URL       only queries a container that is already serving the layer "world"
set -euo pipefail

# expect WHAT TEXT PATTERN
expect() {
    if [[ ! $2 =~ $3 ]]; then
        echo "FAILED  $1: got $2" >&2
        exit 1
    fi
    echo "passed  $1"
}

query() {
    curl -fs --retry 20 --retry-delay 1 --retry-all-errors -o /dev/null "$1/readyz" ||
        expect "is ready" "no answer from $1" '^$'
    expect "locates in a layer" \
        "$(curl -sS "$1/v1/layers/world/locate" \
            -d '{"points":[[2.35,48.85],[-30,0]],"select":"properties.name"}')" \
        '"matches":\["France",null\]'
    expect "locates in inline regions" \
        "$(curl -sS "$1/v1/locate" -d '{"regions":[[0,0],[4,0],[0,4]],"points":[[2,2],[3,3]]}')" \
        '"matches":\[0,null\],"on_boundary":\[0\]'
    expect "describes its API" "$(curl -sS "$1/openapi.yaml")" 'openapi: '
}

if [[ ${1:-} == http://* ]]; then
    query "$1"
    exit
fi

image=${1:-trigon}
name=trigon-smoke-test-$$ # of the container and of its volume
token=smoke-test-$RANDOM$RANDOM$RANDOM
trap 'docker rm --force "$name" >/dev/null 2>&1; docker volume rm --force "$name" >/dev/null' EXIT

# start [DOCKER_OPTION...]
start() {
    docker run --detach --name "$name" --publish 127.0.0.1::8080 --volume "$name:/var/lib/trigon" "$@" \
        "$image" --layer world=/usr/share/trigon/world-110m.geojson >/dev/null
    url=http://$(docker port "$name" 8080)
    query "$url"
}

# upload [CURL_OPTION...]: prints the status.
upload() {
    curl -sS -o /dev/null -w '%{http_code}' -X PUT "$@" "$url/v1/layers/kept" -d '[[0,0],[4,0],[0,4]]'
}

start --env "TRIGON_WRITE_TOKEN=$token"
expect "runs as a non-root user" "$(docker exec "$name" id -u)" '^[1-9]'
expect "passes its health check" "$(docker exec "$name" trigon --healthcheck >&2 && echo yes)" '^yes$'
expect "refuses a write without the token" "$(upload)" '^401$'
expect "takes a write with the token" "$(upload -H "Authorization: Bearer $token")" '^201$'
expect "has a folder for segments" "$(docker logs "$name" 2>&1)" '"index_dir": ?"/var/lib/trigon/segments"'
docker stop "$name" >/dev/null
expect "exits cleanly on SIGTERM" "$(docker wait "$name")" '^0$'
docker rm "$name" >/dev/null

start
expect "has the write in a new container" "$(curl -sS "$url/v1/layers/kept/locate?x=1&y=1")" '"match":0'
expect "refuses writes when it has no token" "$(upload)" '^403$'
