#!/usr/bin/env bash
# One task of the array that submit.sh makes: it serves the model, and plays its shard.
#SBATCH --job-name=haggle-shard
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@90
# shellcheck disable=SC2317 # the traps call these functions
set -euo pipefail

folder=$1 shards=$2
shift 2
server='' player='' is_stopping='' is_out_of_time=''

stop() {
	is_stopping=yes
	[ -z "$player" ] || kill -TERM "$player" 2>/dev/null || true
}

# Slurm requeues a job that it pre-empts, but not one that reaches its time limit.
leave() {
	[ -z "$server" ] || kill "$server" 2>/dev/null || true
	[ -z "$is_out_of_time" ] || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
}

trap stop TERM
trap 'is_out_of_time=yes; stop' USR1
trap leave EXIT

# Prints the status of the server's list of models, or 000. The key is not in the arguments, which others can see.
probe() {
	{ [ -z "${HAGGLE_API_KEY:-}" ] || echo "Authorization: Bearer $HAGGLE_API_KEY"; } |
		curl -s -m 5 --noproxy '*' -H @- -o /dev/null -w '%{http_code}' "$1/models" || true
}

fail() {
	echo "$1; see $folder/server-$SLURM_ARRAY_TASK_ID.log" >&2
	exit 1
}

model=()
if [ -n "${MODEL:-}" ]; then
	# Tasks may share a node, and each has a job ID of its own.
	port=$((20000 + SLURM_JOB_ID % 10000))
	url=http://127.0.0.1:$port/v1
	model=(--model "compat:$MODEL" --base-url "$url")
	# Servers with one seed could play the same repeats. So could a requeued task, which begins its samples anew.
	seed=$(((SLURM_JOB_ID * 100 + ${SLURM_RESTART_COUNT:-0}) % 2147483647))
	"$SERVE" "$MODEL" "$port" "$seed" >>"$folder/server-$SLURM_ARRAY_TASK_ID.log" 2>&1 &
	server=$!
	deadline=$((SECONDS + ${SERVE_TIMEOUT:-1800}))
	while [ -z "$is_stopping" ] && answer=$(probe "$url") && [ "$answer" != 200 ]; do
		[[ $answer != 40[13] ]] || fail "the model server refused the key in HAGGLE_API_KEY ($answer)"
		kill -0 "$server" 2>/dev/null || fail "the model server ended"
		[ "$SECONDS" -lt "$deadline" ] || fail "the model server was not ready in ${SERVE_TIMEOUT:-1800} s (SERVE_TIMEOUT)"
		sleep 1 || true
	done
fi
if [ -n "$is_stopping" ]; then
	# With a limit too short for the model to load, requeueing would go on for ever.
	is_out_of_time=''
	echo "stopped before the shard began" >&2
	exit 1
fi

"$HAGGLE" run "$@" ${model[@]+"${model[@]}"} --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder/shard-$SLURM_ARRAY_TASK_ID.db" &
player=$!
# A trapped signal ends a wait early, while haggle is still saving.
while kill -0 "$player" 2>/dev/null; do
	wait "$player" || true
done
status=0
wait "$player" || status=$?
[ "$status" -ne 0 ] || is_out_of_time=''
exit "$status"
