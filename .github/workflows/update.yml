# Brings this rulebook up to the newest version, and keeps what you wrote. If the result does not build, nothing changes.
name: Update

on:
  workflow_dispatch:
    inputs:
      original:
        description: Roller's own repository (not a fork of yours), as OWNER/NAME. Leave it empty if you clicked Use this template
        required: false

permissions:
  contents: write
  actions: write # to start Publish, which a workflow's own push does not

concurrency:
  group: update

defaults:
  run:
    shell: bash

env:
  NO_MKDOCS_2_WARNING: "1"

jobs:
  update:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the history tells your files from ours
      - name: Fetch the newest version
        env:
          GH_TOKEN: ${{ github.token }}
          IS_FORK: ${{ github.event.repository.fork }}
          ORIGINAL: ${{ inputs.original }}
        run: |
          if [ "$IS_FORK" = true ]; then
            echo "::error::This is a fork. To update it, click Sync fork on its front page."
            exit 1
          fi
          original=${ORIGINAL:-$(gh api "repos/$GITHUB_REPOSITORY" --jq '.template_repository.full_name // ""')}
          original=${original#"$GITHUB_SERVER_URL/"}
          if [ -z "$original" ] || ! git clone --quiet "$GITHUB_SERVER_URL/$original" "$RUNNER_TEMP/original"; then
            echo "::error::Cannot find Roller's own repository. Run Update again, and enter it as OWNER/NAME."
            exit 1
          fi
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: python -m pip install -r requirements.txt
        working-directory: ${{ runner.temp }}/original
      - name: Update the files
        run: roller update . --copy-of "$RUNNER_TEMP/original" --keep-workflows | tee "$RUNNER_TEMP/report.txt"
      - run: python -m pip install -r requirements.txt # as Publish will, with any game of yours in Python
      - name: Check that the rulebook still builds
        run: |
          roller check
          mkdocs build --strict --site-dir "$RUNNER_TEMP/site"
      - name: Save the update
        run: |
          git add --all
          if ! git diff --cached --quiet; then
            git -c user.name=Roller -c user.email=roller@example.invalid commit --quiet --message "Update Roller"
            if ! git push --quiet; then
              echo "::error::The update could not be saved, so nothing changed. If you were editing meanwhile, run Update again."
              exit 1
            fi
          fi
          sed 's/^/    /' "$RUNNER_TEMP/report.txt" >> "$GITHUB_STEP_SUMMARY"
      - name: Start Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh workflow run pages.yml --ref "$GITHUB_REF_NAME"
