# An installation stands alone: bundle.cmake copies in the libraries and programs that are not the system's own.
set(package ${CMAKE_CURRENT_LIST_DIR})

add_custom_command(TARGET flatacc POST_BUILD VERBATIM
  COMMAND flatacc --generate man > flatacc.1
  COMMAND flatacc --generate bash > flatacc.bash
  COMMAND flatacc --generate zsh > _flatacc
  COMMAND flatacc --generate fish > flatacc.fish)

# The program itself does not name the libraries that it opens late.
file(CONFIGURE OUTPUT generated/library_list.cpp CONTENT "int main() {}\n")
add_executable(library_list ${PROJECT_BINARY_DIR}/generated/library_list.cpp)
target_link_libraries(library_list PRIVATE -Wl,--no-as-needed flatacc_library)
set_target_properties(library_list PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(flatacc library_list)

# CMake would keep room for the installed search path with an empty entry, which means the working folder.
set(installed_libraries "$ORIGIN/../lib/flatacc")
set_property(TARGET flatacc APPEND PROPERTY BUILD_RPATH ${installed_libraries})
install(PROGRAMS $<TARGET_FILE:flatacc> DESTINATION bin)
install(CODE "
  set(program \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/flatacc\")
  file(RPATH_SET FILE \"\${program}\" NEW_RPATH \"${installed_libraries}\")
  if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND \"${CMAKE_STRIP}\" \"\${program}\" COMMAND_ERROR_IS_FATAL ANY)
  endif()")
install(TARGETS flatacc_library DESTINATION lib)
install(FILES src/app/api/flatacc.hpp DESTINATION include/flatacc)
install(FILES ${PROJECT_BINARY_DIR}/flatacc.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/flatacc.bash DESTINATION share/bash-completion/completions RENAME flatacc)
install(FILES ${PROJECT_BINARY_DIR}/_flatacc DESTINATION share/zsh/site-functions)
install(FILES ${PROJECT_BINARY_DIR}/flatacc.fish DESTINATION share/fish/vendor_completions.d)
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION share/doc/flatacc)
install(DIRECTORY docs examples DESTINATION share/doc/flatacc)
install(FILES grammar/ca.tmLanguage.json DESTINATION share/flatacc)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(flatacc-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${package}/flatacc-config.cmake ${PROJECT_BINARY_DIR}/flatacc-config-version.cmake
        DESTINATION lib/cmake/flatacc)

# A file of each library that is compiled in, and so leaves no copy to trace.
find_file(CLI11_HEADER CLI/CLI.hpp)
find_file(JSON_HEADER nlohmann/json.hpp)
list(APPEND compiled_in ${SPIRIT_INCLUDE_DIR}/boost/spirit/home/x3.hpp ${CLI11_HEADER} ${JSON_HEADER})

install(CODE "
  set(borrowed \"${compiled_in}\")
  set(root \"${PROJECT_SOURCE_DIR}\")
  set(library_list \"$<TARGET_FILE:library_list>\")
  set(program_path \"${FLATACC_PROGRAM_PATH}\")
  include(\"${package}/bundle.cmake\")
  include(\"${package}/licences.cmake\")")

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
