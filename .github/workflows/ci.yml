name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: npm ci

      - name: Every check, with Postgres
        if: runner.os == 'Linux' && matrix.node == 24
        # The host tests make namespaces, which Ubuntu allows a user only with this.
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && .ci/run
      - name: The tests that need no Postgres
        if: runner.os != 'Linux' || matrix.node != 24
        run: npm run test:all
        env:
          # With CI set, a test whose server is missing fails instead of being skipped.
          CI: ''

      - run: npm run mcpb:bundle
      - run: npm run pack:local
      - uses: actions/upload-artifact@v4
        if: runner.os == 'Linux' && matrix.node == 24
        with:
          name: ankimcp
          path: |
            *.mcpb
            *.tgz
