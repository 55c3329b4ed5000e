# Each name stands for NAME.scd.
manual_pages = [
  'trc-export.1',
  'trc-check.1',
  'trc-diff.1',
  'trc-mpi.1',
  'trc-dump.1',
  'trc-info.1',
  'trc-stats.1',
  'trc-report.1',
  'trc-merge.1',
  'trc-filter.1',
  'trc-verify.1',
  'trc-import.1',
  'trc-recover.1',
  'trc-record.1',
  'trc.1',
  'trc.3',
  'trc-fortran.3',
  'trc-query.3',
  'trc.5',
  'trc.yaml.5',
  'trc.7',
  'trc-performance.7',
]

scdoc = find_program('scdoc', native: true, required: false, disabler: true)

foreach page : manual_pages
  custom_target(page, input: page + '.scd', output: page, command: scdoc, feed: true,
    capture: true, install: true, install_dir: get_option('mandir') / 'man' + page.split('.')[-1])
endforeach

# `man trc_start` and `man TRC_SCOPE` open the page of the header that declares them.
if scdoc.found()
  foreach header, page : {'trc.h': 'trc.3', 'trc_query.h': 'trc-query.3'}
    foreach line : import('fs').read('../libtrace/include' / header).split('\n')
      if line.contains('(') and (line.startswith('TRC_API ') or line.startswith('#define TRC_'))
        install_symlink(line.split('(')[0].split()[-1] + '.3', pointing_to: page,
          install_dir: get_option('mandir') / 'man3')
      endif
    endforeach
  endforeach
endif
