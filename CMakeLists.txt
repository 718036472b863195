# Lets a project take Vouch with FetchContent or add_subdirectory. The Makefile does the building,
# for that project's C compiler, before the first target that is given to vouch_verify.
cmake_minimum_required(VERSION 3.16)
project(Vouch LANGUAGES C)

if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  message(FATAL_ERROR "Vouch needs a project whose C compiler is GCC, and this one's is '${CMAKE_C_COMPILER_ID}'.")
endif()

set(VOUCH_MAKE_ARGUMENTS "" CACHE STRING "More arguments for the make that builds Vouch, such as CXX=g++-12")
find_program(VOUCH_MAKE NAMES gmake make NO_CMAKE_FIND_ROOT_PATH)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

# Make cannot name a path with spaces, and the relative one seldom has any.
set(folder "${CMAKE_CURRENT_BINARY_DIR}/vouch")
get_filename_component(real_source "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)
get_filename_component(real_binary "${CMAKE_CURRENT_BINARY_DIR}" REALPATH)
file(RELATIVE_PATH relative_folder "${real_source}" "${real_binary}/vouch")
if(relative_folder MATCHES " ")
  message(FATAL_ERROR "Vouch cannot be built in '${relative_folder}', which holds a space.")
endif()

# The project's compilers and flags may be for another machine, so they must not reach this build.
add_custom_target(vouch-build
  COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS
          "${VOUCH_MAKE}" -s -j${cores} "BUILD=${relative_folder}" CC=gcc CXX=g++ AR=ar CFLAGS=-O2
          "TARGET_CC=${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1}" ${VOUCH_MAKE_ARGUMENTS}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMENT "Building Vouch; the first time, this takes a few minutes"
  VERBATIM)

include(cmake/VouchVerify.cmake)
_vouch_use("${folder}")
add_dependencies(Vouch::vouch vouch-build)
