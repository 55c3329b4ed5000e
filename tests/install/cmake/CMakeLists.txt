cmake_minimum_required(VERSION 4.4)
project(outside C Fortran)

find_package(trc 99 QUIET)
if(trc_FOUND)
  message(FATAL_ERROR "trc claims to be version 99")
endif()
find_package(trc 0.1 REQUIRED)
find_package(trc REQUIRED) # as a subfolder might
find_package(Threads REQUIRED)

add_executable(shared app.c)
target_link_libraries(shared PRIVATE trc::trc Threads::Threads)

add_executable(static app.c)
target_link_libraries(static PRIVATE trc::static)

add_executable(fortran app.f90)
target_link_libraries(fortran PRIVATE trc::fortran)
