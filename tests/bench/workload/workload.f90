! The flat loop in Fortran, with a handle: what workload.h declares, for the same driver.
module workload
    use, intrinsic :: iso_c_binding
    use trc
    implicit none

    integer(trc_handle_kind) :: handle

contains

    subroutine workload_prepare(shape, max_work_steps) bind(c)
        integer(c_int), value :: shape
        integer(c_int32_t), value :: max_work_steps
        integer(c_int), parameter :: shape_flat = 2
        if (shape /= shape_flat .or. max_work_steps /= 0) error stop "only the empty flat loop"
        handle = trc_handle_of("function_00")
    end subroutine

    logical(c_bool) function workload_start(path) bind(c)
        character(kind=c_char), intent(in) :: path(*)
        integer :: length, status
        length = 0
        do while (path(length + 1) /= c_null_char)
            length = length + 1
        end do
        call trc_start(transfer(path(:length), repeat(" ", length)), status)
        workload_start = status == 0
    end function

    ! The loop has no use for the seed that the driver also passes.
    subroutine workload_run(span_count) bind(c)
        integer(c_int64_t), value :: span_count
        integer(c_int64_t) :: span
        do span = 1, span_count
            call trc_begin_handle(handle)
            call trc_end_handle(handle)
        end do
    end subroutine

    logical(c_bool) function workload_stop() bind(c)
        integer :: status
        call trc_stop(status)
        workload_stop = status == 0
    end function

end module
