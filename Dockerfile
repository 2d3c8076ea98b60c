FROM rust:1.95-slim-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends busybox-static
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package lifejar --package lifejar-bot \
    && packaging/image-root target/release /image

FROM scratch
COPY --from=build /image /
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /image/data /data
USER 65532:65532
ENV LIFEJAR_DATA=/data LIFEJAR_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --timeout=5s CMD wget -q -Y off -O - "http://127.0.0.1:${LIFEJAR_LISTEN##*:}/healthz"
ENTRYPOINT ["lifejar"]
