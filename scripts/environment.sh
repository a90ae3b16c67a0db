# shellcheck shell=bash
# Where the scripts keep what they build and install: outside the checkout, so that a fresh clone starts warm.
cache=${XDG_CACHE_HOME:-$HOME/.cache}
export TAILGATE_CACHE=$cache/tailgate
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$TAILGATE_CACHE/target}
export PEER_VENV=${PEER_VENV:-$cache/tailgate-peer}
