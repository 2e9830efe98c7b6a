#!/usr/bin/env bash
# Serves a model on this node, in OpenAI's protocol, until it is killed: serve.sh MODEL PORT SEED.
# Load your cluster's modules here, or put another server in vLLM's place.
[ -z "${HAGGLE_API_KEY:-}" ] || export VLLM_API_KEY=$HAGGLE_API_KEY
exec vllm serve "$1" --host 127.0.0.1 --port "$2" --seed "$3"
