#!/usr/bin/env bash
# Plays a study on Slurm as an array of shards, and then merges and reports it.
#
#   submit.sh FOLDER SHARDS STUDY [HAGGLE_RUN_FLAG...]
#
# MODEL names the model that each job serves on its node. With none, scripted agents play.
# SHARD_OPTIONS and MERGE_OPTIONS go to sbatch. Submitting again resumes.
set -euo pipefail

if [ $# -lt 3 ]; then
	echo "usage: $0 FOLDER SHARDS STUDY [HAGGLE_RUN_FLAG...]" >&2
	exit 2
fi
folder=$1 shards=$2
shift 2
here=$(cd "$(dirname "$0")" && pwd)
export HAGGLE=${HAGGLE:-haggle} SERVE=${SERVE:-$here/serve.sh}

if [ -e "$folder/run.db" ]; then
	echo "$folder/run.db is there already; move it away, and the shards will be merged again" >&2
	exit 1
fi
# A slip in the study is better found here than after a wait in the queue.
"$HAGGLE" run "$@" ${MODEL:+--model "compat:$MODEL" --base-url http://127.0.0.1:1/v1} --shard "1/$shards" --dry-run >/dev/null
mkdir -p "$folder"

read -ra shard_options <<<"${SHARD_OPTIONS:-}"
read -ra merge_options <<<"${MERGE_OPTIONS:-}"
array=$(sbatch --parsable --array "1-$shards" --output "$folder/shard-%a.log" \
	${shard_options[@]+"${shard_options[@]}"} "$here/shard.sbatch" "$folder" "$shards" "$@")
array=${array%%;*}
# After any ending, so that the merge's log names the shards that failed.
merge=$(sbatch --parsable --dependency "afterany:$array" --output "$folder/merge.log" \
	${merge_options[@]+"${merge_options[@]}"} "$here/merge.sbatch" "$folder")
echo "shards: job $array; merge and report: job ${merge%%;*}"
