! Records timers from Fortran. See trc-fortran(3).
module trc
    use, intrinsic :: iso_c_binding
    implicit none
    private

    public :: trc_start, trc_stop, trc_flush, trc_pause, trc_resume, trc_thread_set_name
    public :: trc_begin, trc_end, trc_end_named, trc_add_span, trc_frame
    public :: trc_handle_of, trc_begin_handle, trc_end_handle
    public :: trc_set_rank
    public :: trc_instant, trc_counter, trc_annotate

    integer, parameter, public :: trc_handle_kind = c_int64_t

    ! A program calls these in libtrc itself, with nothing between.
    interface
        subroutine trc_begin_handle(handle) bind(c)
            import
            integer(c_int64_t), value :: handle
        end subroutine
        ! C's result is dropped: the trace counts a wrong end as misuse.
        subroutine trc_end_handle(handle) bind(c)
            import
            integer(c_int64_t), value :: handle
        end subroutine
        subroutine trc_end() bind(c)
        end subroutine
        subroutine trc_frame() bind(c)
        end subroutine
        subroutine trc_pause() bind(c)
        end subroutine
        subroutine trc_resume() bind(c)
        end subroutine
    end interface

    interface trc_add_span
        module procedure add_nanoseconds, add_default_nanoseconds
    end interface

    interface trc_counter
        module procedure count_int32, count_int64, count_float, count_double
    end interface

    interface trc_annotate
        module procedure annotate_int32, annotate_int64, annotate_float, annotate_double, &
            annotate_logical, annotate_text
    end interface

    abstract interface
        integer(c_int) function returns_status() bind(c)
            import
        end function
        subroutine takes_name(name) bind(c)
            import
            character(kind=c_char), intent(in) :: name(*)
        end subroutine
    end interface

    procedure(returns_status), bind(c, name="trc_stop") :: c_stop
    procedure(returns_status), bind(c, name="trc_flush") :: c_flush
    procedure(takes_name), bind(c, name="trc_begin") :: c_begin
    procedure(takes_name), bind(c, name="trc_thread_set_name") :: c_thread_set_name
    procedure(takes_name), bind(c, name="trc_fortran_instant") :: c_instant

    interface
        integer(c_int) function c_start(path) bind(c, name="trc_fortran_start")
            import
            character(kind=c_char), intent(in) :: path(*)
        end function
        integer(c_int) function c_set_rank(rank) bind(c, name="trc_set_rank")
            import
            integer(c_int), value :: rank
        end function
        integer(c_int) function c_end_named(name) bind(c, name="trc_end_named")
            import
            character(kind=c_char), intent(in) :: name(*)
        end function
        integer(c_int64_t) function c_handle_of(name) bind(c, name="trc_handle_of")
            import
            character(kind=c_char), intent(in) :: name(*)
        end function
        integer(c_int) function c_add_span(name, duration_ns) bind(c, name="trc_add_span")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int64_t), value :: duration_ns
        end function
        subroutine c_annotate_text(key, text) bind(c, name="trc_fortran_annotate_text")
            import
            character(kind=c_char), intent(in) :: key(*), text(*)
        end subroutine
        ! Spelled out: gfortran 12 passed an address for VALUE through an abstract interface.
        subroutine c_count_integer(name, number) bind(c, name="trc_fortran_count_integer")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int64_t), value :: number
        end subroutine
        subroutine c_count_real(name, number) bind(c, name="trc_fortran_count_real")
            import
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: number
        end subroutine
        subroutine c_annotate_integer(name, number) bind(c, name="trc_fortran_annotate_integer")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int64_t), value :: number
        end subroutine
        subroutine c_annotate_logical(name, number) bind(c, name="trc_fortran_annotate_logical")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int64_t), value :: number
        end subroutine
        subroutine c_annotate_real(name, number) bind(c, name="trc_fortran_annotate_real")
            import
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: number
        end subroutine
    end interface

contains

    ! gfortran takes this result from the heap, so begins and ends fill a variable on their stack.
    pure function c_string(text)
        character(*), intent(in) :: text
        character(len_trim(text) + 1) :: c_string
        call terminate(text, c_string)
    end function

    pure subroutine terminate(text, string)
        character(*), intent(in) :: text
        character(*), intent(out) :: string
        string(:len(string) - 1) = text(:len(string) - 1)
        string(len(string):len(string)) = c_null_char
    end subroutine

    subroutine report(result, status)
        integer(c_int), intent(in) :: result
        integer, intent(out), optional :: status
        if (present(status)) status = result
    end subroutine

    subroutine trc_start(path, status)
        character(*), intent(in), optional :: path
        integer, intent(out), optional :: status
        if (present(path)) then
            call report(c_start(c_string(path)), status)
        else
            call report(c_start(c_null_char), status)
        end if
    end subroutine

    subroutine trc_stop(status)
        integer, intent(out), optional :: status
        call report(c_stop(), status)
    end subroutine

    subroutine trc_flush(status)
        integer, intent(out), optional :: status
        call report(c_flush(), status)
    end subroutine

    subroutine trc_set_rank(rank, status)
        integer, intent(in) :: rank
        integer, intent(out), optional :: status
        call report(c_set_rank(int(rank, c_int)), status)
    end subroutine

    subroutine trc_thread_set_name(name)
        character(*), intent(in) :: name
        call c_thread_set_name(c_string(name))
    end subroutine

    subroutine trc_begin(name)
        character(*), intent(in) :: name
        character(len_trim(name) + 1) :: string
        call terminate(name, string)
        call c_begin(string)
    end subroutine

    subroutine trc_end_named(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        character(len_trim(name) + 1) :: string
        call terminate(name, string)
        call report(c_end_named(string), status)
    end subroutine

    integer(trc_handle_kind) function trc_handle_of(name)
        character(*), intent(in) :: name
        trc_handle_of = c_handle_of(c_string(name))
    end function

    subroutine add_nanoseconds(name, duration_ns, status)
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: duration_ns
        integer, intent(out), optional :: status
        call report(c_add_span(c_string(name), duration_ns), status)
    end subroutine

    subroutine add_default_nanoseconds(name, duration_ns, status)
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: duration_ns
        integer, intent(out), optional :: status
        call add_nanoseconds(name, int(duration_ns, c_int64_t), status)
    end subroutine

    subroutine trc_instant(name)
        character(*), intent(in) :: name
        call c_instant(c_string(name))
    end subroutine

    subroutine count_int32(name, value)
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: value
        call c_count_integer(c_string(name), int(value, c_int64_t))
    end subroutine

    subroutine count_int64(name, value)
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: value
        call c_count_integer(c_string(name), value)
    end subroutine

    subroutine count_float(name, value)
        character(*), intent(in) :: name
        real(c_float), intent(in) :: value
        call c_count_real(c_string(name), real(value, c_double))
    end subroutine

    subroutine count_double(name, value)
        character(*), intent(in) :: name
        real(c_double), intent(in) :: value
        call c_count_real(c_string(name), value)
    end subroutine

    subroutine annotate_int32(key, value)
        character(*), intent(in) :: key
        integer(c_int32_t), intent(in) :: value
        call c_annotate_integer(c_string(key), int(value, c_int64_t))
    end subroutine

    subroutine annotate_int64(key, value)
        character(*), intent(in) :: key
        integer(c_int64_t), intent(in) :: value
        call c_annotate_integer(c_string(key), value)
    end subroutine

    subroutine annotate_float(key, value)
        character(*), intent(in) :: key
        real(c_float), intent(in) :: value
        call c_annotate_real(c_string(key), real(value, c_double))
    end subroutine

    subroutine annotate_double(key, value)
        character(*), intent(in) :: key
        real(c_double), intent(in) :: value
        call c_annotate_real(c_string(key), value)
    end subroutine

    subroutine annotate_logical(key, value)
        character(*), intent(in) :: key
        logical, intent(in) :: value
        call c_annotate_logical(c_string(key), merge(1_c_int64_t, 0_c_int64_t, value))
    end subroutine

    subroutine annotate_text(key, value)
        character(*), intent(in) :: key
        character(*), intent(in) :: value
        call c_annotate_text(c_string(key), c_string(value))
    end subroutine

end module
