trc_proto = custom_target('trc_proto',
  input: 'trc.proto',
  output: ['trc.pb-c.c', 'trc.pb-c.h'],
  command: [find_program('protoc-c', native: true), '--proto_path=@CURRENT_SOURCE_DIR@',
            '--c_out=@OUTDIR@', '@INPUT@'])

perfetto_proto = custom_target('perfetto_proto',
  input: 'perfetto.proto',
  output: ['perfetto.pb-c.c', 'perfetto.pb-c.h'],
  command: [find_program('protoc-c', native: true), '--proto_path=@CURRENT_SOURCE_DIR@',
            '--c_out=@OUTDIR@', '@INPUT@'])

pprof_proto = custom_target('pprof_proto',
  input: 'pprof.proto',
  output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [find_program('protoc-c', native: true), '--proto_path=@CURRENT_SOURCE_DIR@',
            '--c_out=@OUTDIR@', '@INPUT@'])

install_data('trc.proto', install_dir: get_option('datadir') / 'trc')
if has_command
  install_data(
    'balance.schema.json',
    'config.schema.json',
    'diff.schema.json',
    'frames.schema.json',
    'stats.schema.json',
    install_dir: get_option('datadir') / 'trc')
endif
