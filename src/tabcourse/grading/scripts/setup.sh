#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail

# uv supplies a Python that is new enough, whichever Ubuntu the image is based on.
apt-get update
apt-get install -y python3-venv
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python 3.12 /opt/course
/opt/uv/bin/uv pip install --python /opt/course --compile-bytecode -r /autograder/source/requirements.txt

packages=$(/opt/course/bin/python -c 'import site; print(site.getsitepackages()[0])')
cp -r /autograder/source/tabcourse "$packages"
