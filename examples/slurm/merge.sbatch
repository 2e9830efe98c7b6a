#!/usr/bin/env bash
# The job that submit.sh runs after the array.
#SBATCH --job-name=haggle-merge
#SBATCH --time=01:00:00
#SBATCH --open-mode=append
set -euo pipefail

folder=$1
# A requeued job finds the whole run, or none.
[ -e "$folder/run.db" ] || "$HAGGLE" merge "$folder/run.db" "$folder"/shard-*.db
"$HAGGLE" report "$folder/run.db" --html "$folder/report.html"
