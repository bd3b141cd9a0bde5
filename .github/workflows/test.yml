name: Test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # The tests expect the rulebook as it ships, and a host's fork has its own rulings and house rules.
    if: ${{ !github.event.repository.fork }}
    runs-on: ubuntu-latest # it comes with Chrome, Firefox, geckodriver and Node.js
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test PYTHON=python
        env:
          CHROMIUM: google-chrome
