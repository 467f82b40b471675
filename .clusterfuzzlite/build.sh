#!/usr/bin/env bash
# Builds the fuzz targets for ClusterFuzzLite or OSS-Fuzz, with $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE, and leaves in
# $OUT all that they need to run. It starts in the root of the repository.
set -euo pipefail
work=${WORK:-$PWD/build}/oss-fuzz
targets=(spirv glsl folding algebra glsl-bytes spirv-bytes script-bytes)

# The system's glslang and SPIRV-Tools use libstdc++ and have no RTTI. A newer clang's warnings must not stop the build.
# shellcheck disable=SC2016 # $ORIGIN is for the loader.
cmake -S . -B "$work" -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_COMPILER="$CXX" \
  -DCMAKE_CXX_FLAGS="$CXXFLAGS -stdlib=libstdc++ -fno-sanitize=vptr -w" -DSHAKEDOWN_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" \
  -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DCMAKE_INSTALL_RPATH='$ORIGIN/lib'
cmake --build "$work" --target "${targets[@]/#/shakedown-fuzz-}"

# libFuzzer gives a target no file names, so GLSL names its stage in a comment.
seeds=$work/seeds
rm -rf "$seeds"
mkdir -p "$seeds"/{glsl,spirv,script} "$OUT/lib"
cp corpus/scripts/* "$seeds/script"
for seed in corpus/seeds/*; do
  name=${seed##*/}
  if [[ $seed == *.spvasm ]]; then
    spirv-as --target-env vulkan1.1 "$seed" -o "$seeds/spirv/$name.spv"
  else
    { cat "$seed" && echo "// stage: ${seed##*.}"; } >"$seeds/glsl/$name"
    # Not all GLSL has a form in SPIR-V.
    glslangValidator -V --auto-map-bindings --auto-map-locations "$seed" -o "$seeds/spirv/$name.spv" >/dev/null || true
  fi
done

for target in "${targets[@]}"; do
  program=shakedown-fuzz-$target
  cp "$work/$program" "$OUT"
  [[ ! -f corpus/dictionaries/$target.dict ]] || cp "corpus/dictionaries/$target.dict" "$OUT/$program.dict"
  printf '[libfuzzer]\nmax_len = 262144\ntimeout = 30\n' >"$OUT/$program.options"

  languages=("${target%-bytes}")
  [[ -d $seeds/${languages[0]} ]] || languages=(glsl spirv)
  rm -f "$OUT/${program}_seed_corpus.zip"
  zip --quiet --junk-paths --recurse-paths "$OUT/${program}_seed_corpus.zip" "${languages[@]/#/$seeds/}"

  # The machines that fuzz have the C and C++ libraries, and none of the packages that the build installed.
  ldd "$work/$program" | awk '$1 ~ /^lib(fmt|glslang|SPIRV)/ { print $3 }' | xargs --no-run-if-empty cp -t "$OUT/lib"
done
