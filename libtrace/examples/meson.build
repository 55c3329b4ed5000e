executable('compress', 'compress.c', c_args: strict_args,
  dependencies: [trc_dependency, zstd, threads])
