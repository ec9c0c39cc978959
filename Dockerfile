FROM debian:bookworm-slim AS build
WORKDIR /src
# The packages get a layer of their own, which a change to the source leaves cached.
COPY dev ./
RUN ./dev packages
COPY . .
RUN ./dev package

# `--target slim` stops here, without GDAL.
FROM debian:bookworm-slim AS slim
# The package names the libraries that it needs. The certificates are for PostgreSQL's sslmode=verify-full.
COPY --from=build /src/build-package/trigon_*.deb /tmp/trigon.deb
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/trigon.deb ca-certificates \
    && rm -rf /var/lib/apt/lists/* /tmp/trigon.deb \
    && groupadd --gid 10001 trigon \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/trigon --shell /usr/sbin/nologin trigon \
    && install -d -o trigon -g trigon /var/lib/trigon
# By number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
WORKDIR /var/lib/trigon
VOLUME /var/lib/trigon
ENV TRIGON_HOST=0.0.0.0 TRIGON_STORE=/var/lib/trigon/trigon.db TRIGON_INDEX_DIR=/var/lib/trigon/segments
EXPOSE 8080
# A server is not ready until it has loaded its stored layers.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m CMD ["trigon", "--healthcheck"]
ENTRYPOINT ["trigon"]

FROM slim
USER root
RUN apt-get update \
    && dpkg-query --show --showformat '${Recommends}' trigon | xargs apt-get install -y --no-install-recommends \
    && rm -rf /var/lib/apt/lists/*
USER 10001:10001
