# A parent's strictness and standard must not reach trc's own source.
project('outside', 'c', default_options: ['c_std=c11', 'warning_level=3', 'werror=true'])

executable('app', 'app.c', c_args: '-D_DEFAULT_SOURCE',
  dependencies: [dependency('trc', version: '>= 0.1'), dependency('threads')])
