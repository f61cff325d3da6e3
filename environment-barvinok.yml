# barvinok, for --count. Its package brings its own older isl, so it cannot share the main environment.
name: flatacc-barvinok
channels:
  - conda-forge
  - nodefaults
dependencies:
  - barvinok=0.41.5
