#!/usr/bin/env bash
# Serves a small open chat model on loopback through Ollama's OpenAI-compatible
# API. The first run downloads and quantises it; later runs start at once.
#
#   scripts/local-model.sh [HUGGING_FACE_REPO]     Ctrl-C stops it
#
# Needs curl, and either ollama or micromamba (which then installs ollama).
set -euo pipefail

repo=${1:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
name=$(basename "$repo" | tr '[:upper:]' '[:lower:]')
home=${HAGGLE_MODEL_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/haggle}
mkdir -p "$home"

ollama=$(command -v ollama || echo "$home/ollama/bin/ollama")
if [ ! -x "$ollama" ]; then
	command -v micromamba >/dev/null || {
		echo "install ollama (https://ollama.com) or micromamba, then run this again" >&2
		exit 1
	}
	micromamba create -y -q -p "$home/ollama" -c conda-forge 'ollama=0.24.0=cpu*'
fi

export OLLAMA_HOST=127.0.0.1:${HAGGLE_MODEL_PORT:-11434}
export OLLAMA_MODELS=$home/models
export OLLAMA_NO_CLOUD=1
export OLLAMA_KEEP_ALIVE=-1
# Five examples and a chain of thought overflow Ollama's default of 4,096
# tokens, and it truncates in silence.
export OLLAMA_CONTEXT_LENGTH=8192
# One slot each for seller, buyer and labeler keeps their prompt caches warm.
export OLLAMA_NUM_PARALLEL=${OLLAMA_NUM_PARALLEL:-3}

if curl -fs "http://$OLLAMA_HOST/api/version" >/dev/null; then
	echo "$OLLAMA_HOST is in use: stop that server or set HAGGLE_MODEL_PORT" >&2
	exit 1
fi
"$ollama" serve >"$home/ollama.log" 2>&1 &
server=$!
trap 'kill $server 2>/dev/null' EXIT
until curl -fs "http://$OLLAMA_HOST/api/version" >/dev/null; do
	kill -0 $server 2>/dev/null || { tail "$home/ollama.log" >&2; exit 1; }
	sleep 0.2
done

if ! "$ollama" show "$name" >/dev/null 2>&1; then
	weights=$home/weights/$name
	mkdir -p "$weights"
	for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
		[ -f "$weights/$file" ] && continue
		echo "downloading $repo/$file" >&2
		curl -fsSL -o "$weights/$file.part" "https://huggingface.co/$repo/resolve/main/$file"
		mv "$weights/$file.part" "$weights/$file"
	done
	# SmolLM2 and Qwen2.5 both speak ChatML.
	# On a CPU, q8_0 reads prompts twice as fast as the smaller q4_K_M.
	cat >"$weights/Modelfile" <<'MODELFILE'
FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER stop <|im_start|>
MODELFILE
	(cd "$weights" && "$ollama" create --quantize q8_0 "$name" 2>>"$home/create.log") ||
		{ tail -n 3 "$home/create.log" >&2; exit 1; }
	rm -r "$weights"
fi

echo "ready: --model ollama:$name --base-url http://$OLLAMA_HOST/v1"
wait $server
