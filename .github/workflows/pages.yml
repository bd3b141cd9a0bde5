# Builds the rulebook and publishes it. If the build stops, the site that is already there stays live.
# With the variable PUBLISH_TO, only the built site goes to that repository. Without it, this repository's Pages serves it.
name: Publish

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: false

env:
  NO_MKDOCS_2_WARNING: "1"

jobs:
  second-repository:
    name: Publish to the site's repository
    if: github.ref_name == github.event.repository.default_branch && vars.PUBLISH_TO != ''
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # to keep GM-LINK.md
    steps:
      - name: Look for the token
        env:
          HAS_TOKEN: ${{ secrets.PUBLISH_TOKEN != '' }}
        run: |
          if [ "$HAS_TOKEN" != true ]; then
            echo "::error title=The token is missing::Under Settings > Secrets and variables > Actions, add a secret" \
              "named PUBLISH_TOKEN: a fine-grained token for the site's repository, with Contents set to Read and" \
              "write. Then run Publish again."
            exit 1
          fi
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # the newest commit, which has any link that an earlier run has just made
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14" # the Python that Pyodide runs, so the browser's library can be precompiled
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install -r requirements.txt
      - name: Check, build and publish the rulebook
        env:
          PUBLISH_TO: ${{ vars.PUBLISH_TO }}
          PUBLISH_TOKEN: ${{ secrets.PUBLISH_TOKEN }}
          SITE_URL: ${{ vars.SITE_URL }}
        run: roller publish --to "$PUBLISH_TO"
      - name: Keep the GM's link in this private repository
        if: github.event.repository.private
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -n "$(git status --porcelain GM-LINK.md)" ] || exit 0
          gh auth setup-git
          git config user.name "Publish workflow"
          git config user.email "publish@example.invalid"
          git add GM-LINK.md
          git commit --message "Keep the GM's link"
          git pull --rebase origin "$GITHUB_REF_NAME"
          git push origin "HEAD:$GITHUB_REF_NAME"

  publish:
    name: Publish with this repository's Pages
    if: github.ref_name == github.event.repository.default_branch && vars.PUBLISH_TO == ''
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - name: Find the site's address
        id: pages
        uses: actions/configure-pages@v6
      - name: Say how to finish setting up
        if: failure() && steps.pages.outcome == 'failure'
        env:
          IS_PRIVATE: ${{ github.event.repository.private }}
        run: |
          if [ "$IS_PRIVATE" = true ]; then
            echo "::error title=Publishing is not set up yet::Keep this repository private, and create a second, public" \
              "one for the site. Then, under Settings > Secrets and variables > Actions, add the variable PUBLISH_TO" \
              "(that repository, as in robin/our-rules) and the secret PUBLISH_TOKEN (a fine-grained token for it, with" \
              "Contents set to Read and write). Then run Publish again."
          else
            echo "::error title=Publishing is not set up yet::Under Settings > Pages, set Source to GitHub Actions, and" \
              "run Publish again. This repository is public, so anyone can read every file in it: keep no secrets here."
          fi
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install -r requirements.txt
      - name: Check the settings and the games' rules
        run: roller check
      - name: Build the rulebook
        run: mkdocs build --strict
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
          include-hidden-files: true # such as .well-known/
          name: github-pages-${{ github.run_attempt }} # a run that is tried again keeps its first artifact
      - id: deployment
        uses: actions/deploy-pages@v5
        with:
          artifact_name: github-pages-${{ github.run_attempt }}
