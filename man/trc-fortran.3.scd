trc-fortran(3)

# NAME

trc-fortran - record spans, instants and counters in Fortran programs

# SYNOPSIS

```
use trc

call trc_start([path] [, status])
call trc_stop([status])
call trc_flush([status])
call trc_pause()
call trc_resume()
call trc_thread_set_name(name)
call trc_set_rank(rank [, status])

call trc_begin(name)
call trc_end()
call trc_end_named(name [, status])
call trc_add_span(name, duration_ns [, status])

integer(trc_handle_kind) :: handle
handle = trc_handle_of(name)
call trc_begin_handle(handle)
call trc_end_handle(handle)

call trc_annotate(key, value)
call trc_instant(name)
call trc_counter(name, value)
call trc_frame()
```

Compile and link with *pkg-config --cflags --libs trc-fortran*.

# DESCRIPTION

Each procedure does what the C function or macro of the same name does in
*trc*(3), on any thread, those of OpenMP included. Settings come from the
environment variables listed there. With *TRC_OUTPUT* set, a program needs
neither *trc_start* nor *trc_stop*.

Every string loses its trailing blanks. A name may hold metadata, as in
"load#file=a,n=7#".

_status_ is a default integer, and gets 0 or a negated errno. _duration_ns_ is
an integer of 32 or 64 bits. The _value_ of a counter is an integer or a real of
32 or 64 bits; that of an annotation may also be a logical or a string.

Use a handle in an inner loop: *trc_begin_handle* and *trc_end_handle* are the C
functions themselves, while a name is copied and looked up at each call. All
threads may share a handle, and it keeps no metadata of its name.
*trc_end_handle* has no _status_; the trace counts a
wrong end as misuse.

# BUILDING

Meson builds the module when it finds a Fortran compiler, unless trc is a
subproject. *-Dfortran=enabled* requires it, and *-Dfortran=disabled* leaves it
out. The installed _trc.mod_ serves only the compiler that built it. A Meson
project gets the module from *dependency('trc-fortran')*.

# EXAMPLE

```
program app
    use trc
    implicit none
    integer(trc_handle_kind) :: row
    integer :: i

    row = trc_handle_of("row")
    call trc_begin("solve")
    !$omp parallel do
    do i = 1, 1000
        call trc_begin_handle(row)
        call trc_end_handle(row)
    end do
    call trc_end_named("solve")
end program
```

Build it and record it:

```
gfortran -fopenmp app.f90 $(pkg-config --cflags --libs trc-fortran) -o app
TRC_OUTPUT=app.trc ./app
```

# SEE ALSO

*trc*(3), *trc-stats*(1), *trc*(7)
