# What `trc record` loads into a program that was built with -finstrument-functions. They find each
# other in one folder, and libtrc in the folder above.
module_folder = get_option('libdir') / 'trc'
dl = cc.find_library('dl', required: false)

# name: [sources, libraries]
modules = {
  'trc-hooks': [['hooks.c', 'calls.c', 'loading.c', 'neighbour.c', 'return_slot.c',
                 'unwind_tables.c', '../lock.c'],
                [dl, threads]],
  # It has a lock of its own, apart from the recorder's.
  'trc-functions': [['tracer.c', 'locate.c', 'neighbour.c', '../lock.c', '../../format/hash.c'],
                    [dl, threads, xxhash]],
  'trc-symbols': [['symbols.c', 'symbol_table.c', 'thread_storage.c', '../../format/array.c',
                   '../../format/buffer.c'],
                  [dependency('libdw'), dependency('libelf'), cc.find_library('iberty')]],
}

# A sanitizer's runtime can be neither preloaded into every process, nor loaded twice.
function_modules = []
foreach name, module : modules
  function_modules += shared_module(name, module[0],
    c_args: strict_args + ['-fno-sanitize=all'],
    include_directories: [root_include, trc_include],
    dependencies: module[1],
    gnu_symbol_visibility: 'hidden',
    link_args: ['-fno-sanitize=all', '-Wl,-z,now', '-Wl,-z,nodelete',
                '-static-libgcc', '-Wl,--exclude-libs=ALL'],
    install: true, install_dir: module_folder)
endforeach

function_paths = configuration_data()
function_paths.set_quoted('TRC_MODULE_FOLDER', module_folder)
function_paths.set_quoted('TRC_INSTALLED_MODULE_FOLDER', get_option('prefix') / module_folder)
configure_file(output: 'paths.h', configuration: function_paths)
