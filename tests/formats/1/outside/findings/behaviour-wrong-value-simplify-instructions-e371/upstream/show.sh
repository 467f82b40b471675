#!/bin/sh
set -e
cd "$(dirname "$0")"
spirv-opt --simplify-instructions --scalar-block-layout input.spv -o output.spv
spirv-dis output.spv
