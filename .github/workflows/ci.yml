name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-latest
    # tests/run installs Debian's packages. On Ubuntu, Chromium is a snap.
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: target
          key: target-${{ hashFiles('Cargo.lock', 'tests/requirements.txt') }}
      - run: tests/run

  container:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag lifejar .
      - name: It becomes healthy, and its bot reaches it
        run: |
          docker run --detach --name lifejar --read-only --cap-drop ALL --health-interval 1s lifejar
          for _ in $(seq 30); do
            [ "$(docker inspect --format '{{.State.Health.Status}}' lifejar)" = healthy ] && exec docker exec lifejar lifejar-bot clear
            sleep 1
          done
          docker logs lifejar
          exit 1
