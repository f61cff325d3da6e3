# Makes the program open each of these libraries at its first call. Loading them all takes longer than answering most
# small models. The stubs come first on the linker's command line, so --as-needed then drops the libraries.
find_library(PUGIXML_LIBRARY pugixml)
set(delayed $<TARGET_FILE:z3::libz3> ${PUGIXML_LIBRARY} ${BLISS_LIBRARY}
  ${isl_LINK_LIBRARIES} ${gmp_LINK_LIBRARIES} ${highs_LINK_LIBRARIES} ${spot_LINK_LIBRARIES})
list(REMOVE_DUPLICATES delayed)
list(FILTER delayed EXCLUDE REGEX "\\.a$")

enable_language(ASM)
add_custom_command(OUTPUT generated/stubs.S VERBATIM COMMENT "Writing stubs for the delayed libraries"
  DEPENDS flatacc_library ${CMAKE_CURRENT_LIST_DIR}/stubs.cmake ${CMAKE_CURRENT_LIST_DIR}/stubs.S.in
  COMMAND ${CMAKE_COMMAND} -Dnm=${CMAKE_NM} -Dobjdump=${CMAKE_OBJDUMP} -Duser=$<TARGET_FILE:flatacc_library>
          "-Dlibraries=${delayed}" -Doutput=${PROJECT_BINARY_DIR}/generated/stubs.S -P ${CMAKE_CURRENT_LIST_DIR}/stubs.cmake)
target_sources(flatacc PRIVATE src/app/cli/delay_load.cpp ${PROJECT_BINARY_DIR}/generated/stubs.S)

# Binding the shared C++ runtime is a fifth of a short run, so the program has a copy of its own. The delayed libraries
# load the shared one. Exceptions pass between the two, as libgcc's unwinder stays shared.
target_sources(flatacc PRIVATE src/app/cli/fmt_code.cpp)
set_source_files_properties(src/app/cli/fmt_code.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The symbol is allocator.cpp's `operator new`, which is for those libraries too.
target_link_options(flatacc PRIVATE -static-libstdc++ LINKER:--export-dynamic-symbol=_Znwm)
