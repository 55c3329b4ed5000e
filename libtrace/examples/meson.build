executable('compress', 'compress.c', c_args: strict_args,
  dependencies: [trc_dependency, zstd, threads])

if mpi.found()
  executable('ranks', 'ranks.c', c_args: strict_args, dependencies: [trc_dependency, mpi])
endif
