# Copy to .github/workflows/prewrite.yml, and make the `prewrite` job a required check.
name: prewrite

on:
  pull_request:
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:

permissions:
  contents: read
  pull-requests: read
  security-events: write

jobs:
  prewrite:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Whatever the author can name reaches the shell as a variable, never as script text.
    env:
      BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.event.pull_request.base.ref) }}
      HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      NUMBER: ${{ github.event.pull_request.number }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.merge_group.head_sha || github.event.pull_request.head.sha }}
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false

      - name: Ask whether a code owner approved this very commit
        id: review
        if: ${{ !github.event.merge_group }}
        env:
          GH_TOKEN: ${{ github.token }}
          QUERY: |
            query($owner: String!, $name: String!, $number: Int!) {
              repository(owner: $owner, name: $name) {
                pullRequest(number: $number) {
                  latestOpinionatedReviews(first: 100, writersOnly: true) {
                    nodes { state commit { oid } author { login } }
                  }
                }
              }
            }
        # The owners come from the base, so that a change cannot name its own.
        run: |
          owners=$(
            { git show "$BASE:.github/CODEOWNERS" || git show "$BASE:CODEOWNERS" || git show "$BASE:docs/CODEOWNERS"; } 2>/dev/null |
              awk '{ sub(/#.*|\r/, "") } $1 ~ /^(\*|\/?\.prewrite(\/approvals)?(\/|\/\*\*)?)$/ { $1 = ""; owners = $0 } END { print owners }'
          )
          gh api graphql -f query="$QUERY" -f owner="${GITHUB_REPOSITORY%/*}" -f name="${GITHUB_REPOSITORY#*/}" -F number="$NUMBER" >"$RUNNER_TEMP/reviews.json"
          jq -r --arg owners "$owners " '
            any(
              .data.repository.pullRequest.latestOpinionatedReviews.nodes[];
              .state == "APPROVED" and .commit.oid == env.HEAD_SHA and .author != null
                and (" @\(.author.login) " as $name | $owners | ascii_downcase | contains($name | ascii_downcase))
            ) | "flag=\(if . then "--approvals-reviewed" else "" end)"
          ' "$RUNNER_TEMP/reviews.json" >>"$GITHUB_OUTPUT"

      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      - name: Install
        id: install
        run: |
          if [ -f pnpm-lock.yaml ]; then
            corepack pnpm install --frozen-lockfile --ignore-scripts
          elif [ -f .yarnrc.yml ]; then
            corepack yarn install --immutable --mode skip-build
          else
            npm ci --ignore-scripts
          fi

      # The tools under `run` in the base's policy run the pull request's code here. Give this job no secrets.
      - name: Judge the change
        id: check
        env:
          # A pull request enters the merge queue only after this job has passed on it.
          REVIEWED: ${{ github.event.merge_group && '--approvals-reviewed' || steps.review.outputs.flag }}
        run: |
          node node_modules/prewrite/dist/bin.js check --base "$BASE" ${REVIEWED:+"$REVIEWED"} --explain --format github \
            --save markdown="$GITHUB_STEP_SUMMARY" --save sarif="$RUNNER_TEMP/prewrite.sarif" || status=$?
          if [ "${status:=0}" -le 1 ]; then echo "sarif=$RUNNER_TEMP/prewrite.sarif" >>"$GITHUB_OUTPUT"; fi
          exit "$status"

      # A private repository may have no code scanning, which is no reason to hold up a merge.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.check.outputs.sarif && !github.event.merge_group }}
        continue-on-error: true
        with:
          sarif_file: ${{ steps.check.outputs.sarif }}
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
          category: prewrite
