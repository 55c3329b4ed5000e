program app
    use trc
    implicit none
    integer :: row

    do row = 1, 7
        call trc_begin("row")
        call trc_end()
    end do
end program
