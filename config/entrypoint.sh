#!/bin/sh
# Defaults that suit a container. A variable that is already set, even to nothing, is left alone.
set -eu

if [ -n "${HF_TOKEN:-}" ]; then
    export JUDGE_MODEL="${JUDGE_MODEL-${MODEL_NAME:-Qwen/Qwen2.5-72B-Instruct}}"
fi

# A Hugging Face Space: behind its TLS proxy, and framed by its page.
if [ -n "${SPACE_HOST:-}" ]; then
    export DESKBENCH_HTTPS="${DESKBENCH_HTTPS-on}"
    export DESKBENCH_FRAME_ANCESTORS="${DESKBENCH_FRAME_ANCESTORS-https://huggingface.co}"
    export FORWARDED_ALLOW_IPS="${FORWARDED_ALLOW_IPS-127.0.0.1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}"
fi

exec "$@"
