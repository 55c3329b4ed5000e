project('trc', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'optimization=2', 'debug=true', 'warning_level=2'])

add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
                      '-DTRC_VERSION="@0@"'.format(meson.project_version()), language: 'c')

cc = meson.get_compiler('c')
# Packing a struct's fields into vectors delays the loads of them that follow, in every hot loop here.
add_project_arguments(cc.get_supported_arguments('-fno-tree-slp-vectorize'), language: 'c')
root_include = include_directories('.')
# For the product's own source: generated code and tests are not held to these.
strict_args = ['-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes']

threads = dependency('threads')
zstd = dependency('libzstd')
protobuf_c = dependency('libprotobuf-c')
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

# Meson's own search knows Open MPI and Intel's, but not MPICH.
mpi_option = get_option('mpi').disable_auto_if(meson.is_subproject())
mpi = dependency('mpich', required: mpi_option.disabled() ? mpi_option : false)
if not mpi.found()
  mpi = dependency('mpi', language: 'c', required: mpi_option)
endif

subdir('schemas')
subdir('format')
subdir('libtrace')

# One program cannot hold both gfortran's sanitizer runtime and clang's.
fortran_option = get_option('fortran').disable_auto_if(
  meson.is_subproject() or (cc.get_id() != 'gcc' and get_option('b_sanitize') != 'none'))
has_fortran = add_languages('fortran', native: false, required: fortran_option)
if has_fortran
  subdir('libtrace/fortran')
endif

command_option = get_option('command')
if command_option.enabled() or (command_option.auto() and not meson.is_subproject())
  subdir('libtrace/functions')
  subdir('cmd')
  # Declared here so that it is built as BUILD/trc.
  trc_executable = executable('trc', 'cmd/main.c',
    link_depends: [function_modules, trc_libraries.get_shared_lib()], # for `trc record`
    c_args: strict_args, dependencies: command_dependency, install: true)
  if mpi.found()
    trc_mpi_executable = executable('trc-mpi', mpi_sources,
      c_args: strict_args, dependencies: [command_dependency, mpi], install: true)
  endif
  subdir('man')
  subdir('tests')
  subdir('tests/bench')
endif
