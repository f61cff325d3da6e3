# Programs that flatacc runs. barvinok's package brings its own older isl, so they cannot share the main environment.
name: flatacc-programs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - barvinok=0.41.5
  - graphviz=14.1
