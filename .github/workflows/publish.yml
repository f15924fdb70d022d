# To switch this on, set the repository variable QUIZSTATS_PUBLISH to true: see docs/publishing.md.
name: Publish

on:
  schedule:
    - cron: "17 6 * * 3"
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

# Two runs at once could each miss the other's editions.
concurrency: publish

jobs:
  publish:
    if: vars.QUIZSTATS_PUBLISH == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The newest commit, which has the editions of any run that went before.
          ref: ${{ github.ref_name }}
      - uses: mamba-org/setup-micromamba@v2
      - name: Set up
        run: |
          make .conda-env/.ready
          echo "$PWD/.conda-env/bin" >> "$GITHUB_PATH"
      - name: Fetch the newest episodes
        run: quizstats fetch --latest
      - name: Publish, if the data or the code changed
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          quizstats publish --if-changed
      - name: Commit the new editions
        run: |
          git add editions
          if ! git diff --cached --quiet; then
            git commit --message "Keep the published editions"
            git pull --rebase
            git push
          fi
