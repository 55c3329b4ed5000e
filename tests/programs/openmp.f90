! Four threads each time 1,000 rows by handle, and then one thread makes every other call.
program openmp
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use omp_lib, only: omp_get_thread_num
    use trc
    implicit none
    integer :: status

    call trc_start("app.trc   ", status)
    print '(a, i0)', "start ", status
    call time_rows()
    call trc_flush(status)
    print '(a, i0)', "flush ", status
    call make_other_calls()
    call trc_stop(status)
    print '(a, i0)', "stop ", status

contains

    subroutine time_rows()
        integer(trc_handle_kind) :: row
        character(32) :: name
        integer :: i
        row = trc_handle_of("row  ")
        !$omp parallel num_threads(4) private(name)
        name = "worker " // achar(iachar("0") + omp_get_thread_num())
        call trc_thread_set_name(name)
        call trc_begin("region")
        !$omp do schedule(static)
        do i = 1, 4000
            call trc_begin_handle(row)
            call trc_end_handle(row)
        end do
        call trc_end()
        !$omp end parallel
    end subroutine

    subroutine make_other_calls()
        character(32) :: name = "solve"
        call trc_begin(name)
        call trc_annotate("int32 ", -1)
        call trc_annotate("int64", 2_int64**40)
        call trc_annotate("float", 0.5)
        call trc_annotate("double", 0.1_real64)
        call trc_annotate("logical", .true.)
        call trc_annotate("text", " a,b  ")
        call trc_instant("mark ")
        call trc_counter("whole", 3)
        call trc_counter("fraction", 0.25)
        call trc_counter("whole", 2_int64**40)
        call trc_counter("fraction", 0.1_real64)
        call trc_pause()
        call trc_begin("paused")
        call trc_end()
        call trc_resume()
        call trc_begin("left open#n=7#  ")
        call trc_end_named("solve ", status)
        print '(a, i0)', "end_named ", status
        call trc_add_span("elsewhere", 1500)
        call trc_add_span("negative", -1_int64, status)
        print '(a, i0)', "negative ", status
        call trc_frame()
    end subroutine

end program
