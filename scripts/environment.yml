# The conda-forge packages that acctwin builds with, for a user with no root.
# scripts/quickstart installs them into build/environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangdev 22.1.*
  - clangxx 22.1.*
  - cmake >=3.25
  - fmt
  - libstdcxx-devel_linux-64
  - lld 22.1.*
  - llvm-openmp 22.1.*
  - llvmdev 22.1.*
  - ninja
  - nlohmann_json
  - xxhash
  - zlib
  - zstd
