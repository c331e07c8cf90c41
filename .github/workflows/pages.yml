# Runs every program again on the CPU, and publishes the site only if no output has drifted.
name: Pages

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  drift:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      CARGO_TARGET_DIR: /home/runner/.cache/asrun/target
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      # PyTorch and the compiled dependencies need more room than a runner is sure to have.
      - run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/asrun/downloads
            ${{ env.CARGO_TARGET_DIR }}
          key: cargo-${{ runner.os }}-${{ hashFiles('rust-toolchain.toml', 'crates/**/Cargo.lock', 'crates/**/Cargo.toml') }}
      - run: make check ARGS="--device cpu --version locked"

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: drift
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - id: pages
        uses: actions/configure-pages@v6
      - run: make pages
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
          REPO_URL: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
