name: Test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # The tests expect the rulebook as it ships, and a host's fork or private copy has its own rulings and house rules.
    # In a private copy they would also use up the host's free minutes.
    if: ${{ !github.event.repository.fork && !github.event.repository.private }}
    runs-on: ubuntu-24.04 # it has Chrome, Firefox, geckodriver and Node.js, and can install webkit2gtk-driver
    strategy:
      fail-fast: false
      matrix:
        include:
          - {python: "3.11", checks: test-source-build}
          - {python: "3.14", checks: lint test}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the compatibility tests run earlier releases
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: sudo apt-get update && sudo apt-get install -y webkit2gtk-driver xvfb xauth dbus-x11
      - run: make ${{ matrix.checks }} PYTHON=python
        env:
          CHROMIUM: google-chrome
