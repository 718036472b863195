# Read by find_package(Vouch). It lies beside the plugin, in a build folder and once installed.
include("${CMAKE_CURRENT_LIST_DIR}/VouchVerify.cmake")

set(Vouch_PLUGIN "${CMAKE_CURRENT_LIST_DIR}/vouch.so")
set(Vouch_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/vouch")

if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(Vouch_FOUND FALSE)
  set(Vouch_NOT_FOUND_MESSAGE
      "Vouch needs a project whose C compiler is GCC, and this one's is '${CMAKE_C_COMPILER_ID}'.")
  return()
endif()

# The plugin itself knows which compiler it fits.
execute_process(
  COMMAND "${CMAKE_C_COMPILER}" ${CMAKE_C_COMPILER_ARG1} "-fplugin=${Vouch_PLUGIN}" -E -x c /dev/null
  RESULT_VARIABLE _vouch_status ERROR_VARIABLE _vouch_errors OUTPUT_QUIET)
if(NOT _vouch_status EQUAL 0)
  set(Vouch_FOUND FALSE)
  set(Vouch_NOT_FOUND_MESSAGE "${CMAKE_C_COMPILER} cannot load the plugin:\n${_vouch_errors}")
  return()
endif()

_vouch_use("${CMAKE_CURRENT_LIST_DIR}")
