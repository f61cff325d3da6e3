# Writes the assembly file `output`, with a stub for each function of `libraries` that the archive `user` calls. A stub
# jumps through its slot, which at first leads to `flatacc_bind` in delay_load.cpp. That opens the library and fills the
# slot. This is how Solaris and Windows delay the loading of a library; GNU linkers cannot.
cmake_policy(VERSION 3.25)

function(symbols_of result type)
  execute_process(COMMAND ${nm} --portability ${ARGN} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[A-Za-z0-9_]+ ${type}" symbols "${table}")
  list(TRANSFORM symbols REPLACE " .*" "")
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

symbols_of(needed U --undefined-only ${user})
foreach(symbol IN LISTS needed)
  set(needs_${symbol} TRUE)
endforeach()

set(stubs "")
foreach(library IN LISTS libraries)
  execute_process(COMMAND ${objdump} --private-headers ${library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" ignored "${headers}")
  set(soname ${CMAKE_MATCH_1})
  symbols_of(functions T --dynamic --defined-only ${library})
  foreach(function IN LISTS functions)
    if(needs_${function})
      string(APPEND stubs "stub ${function}, \"${soname}\"\n")
    endif()
  endforeach()
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/stubs.S.in ${output} @ONLY)
file(TOUCH ${output})
