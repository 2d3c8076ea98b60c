# A tag such as v0.1.0 makes a draft release, with the programs for each system and the clients' packages.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  programs:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The older Ubuntu, since a program needs a C library as new as the one that it was built on.
          - { runner: ubuntu-22.04, system: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, system: linux-aarch64 }
          - { runner: macos-latest, system: macos-aarch64 }
          - { runner: windows-latest, system: windows-x86_64, ending: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      NAME: lifejar-${{ github.ref_name }}-${{ matrix.system }}
      ENDING: ${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 build --release --locked --package lifejar --package lifejar-bot
      - name: The tag is the program's version
        run: test "$(target/release/lifejar --version)" = "lifejar ${GITHUB_REF_NAME#v}"
      - name: Pack the programs
        run: |
          mkdir dist "$NAME"
          cp "target/release/lifejar$ENDING" "target/release/lifejar-bot$ENDING" README.md LICENSE-* "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - name: Make the Debian package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes debhelper
          cp "$(packaging/deb)" dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist

  draft:
    needs: programs
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: pipx run build --outdir dist bot/python
      - run: npm pack --pack-destination dist ./client-web
      - run: sha256sum -- * >SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
