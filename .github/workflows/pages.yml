# Builds the rulebook and publishes it. If the build stops, the site that is already there stays live.
name: Publish

on:
  push:
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: false

jobs:
  publish:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - name: Find the site's address (if this fails, set Settings > Pages > Source to GitHub Actions)
        id: pages
        uses: actions/configure-pages@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14" # the Python that Pyodide runs, so the browser's library can be precompiled
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install -c constraints.txt .
      - name: Check the settings and the games' rules
        run: roller check
        env:
          NO_MKDOCS_2_WARNING: "1"
      - name: Build the rulebook
        run: mkdocs build --strict
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
          NO_MKDOCS_2_WARNING: "1"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
          name: github-pages-${{ github.run_attempt }} # a run that is tried again keeps its first artifact
      - id: deployment
        uses: actions/deploy-pages@v5
        with:
          artifact_name: github-pages-${{ github.run_attempt }}
