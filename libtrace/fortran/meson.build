# Static, since a module serves only the compiler that built it. Threads share these procedures, so
# no local variable may be static.
fortran_args = meson.get_compiler('fortran').get_supported_arguments('-frecursive')
trc_fortran_library = static_library('trc_fortran', 'trc.f90', 'shim.c',
  c_args: strict_args, fortran_args: fortran_args, dependencies: trc_dependency,
  override_options: library_options, install: true)

# Meson leaves a module among the library's objects, and has no way to install it from there.
custom_target('trc.mod', output: 'trc.mod', depends: trc_fortran_library,
  command: ['cp', trc_fortran_library.full_path() + '.p' / 'trc.mod', '@OUTPUT@'],
  install: true, install_dir: get_option('includedir') / 'trc-fortran')

import('pkgconfig').generate(trc_fortran_library, name: 'trc-fortran', filebase: 'trc-fortran',
  description: 'The Fortran module of trc', requires: 'trc', subdirs: 'trc-fortran')

trc_fortran_dependency = declare_dependency(link_with: trc_fortran_library,
  dependencies: trc_dependency)
meson.override_dependency('trc-fortran', trc_fortran_dependency)
