#!/usr/bin/env bash
# Builds the Dockerfile and runs Dyak in the result, with neither a Docker engine nor a registry of images:
# the base comes from Debian's packages. Needs root, buildah and mmdebstrap.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --storage-driver vfs --root "$scratch/images" --runroot "$scratch/run" "$@"; }

mmdebstrap --quiet --variant=apt --include=python3-venv,python3-dev,python-is-python3 bookworm "$scratch/base.tar"
base=$(buildah from scratch)
buildah add --quiet "$base" "$scratch/base.tar" /
buildah commit --quiet --rm "$base" dyak-base

# The build trusts the certificates that this machine trusts, as it must behind an organisation's proxy.
certificates=/etc/ssl/certs/ca-certificates.crt
buildah bud --pull-never --tag dyak --build-arg BASE=localhost/dyak-base \
  --volume "$certificates:/run/certificates.crt:ro" --build-arg PIP_CERT=/run/certificates.crt .

container=$(buildah from --pull-never dyak)
buildah run "$container" -- python - <tools/try_image.py
