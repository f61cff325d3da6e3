# Runs at install time. `library_list` is a program that names all of flatacc's libraries, and `program_path` is
# where the helper programs are. What it copies is added to `borrowed`.
cmake_policy(VERSION 3.25)
set(home "${CMAKE_INSTALL_PREFIX}/lib/flatacc")
set(system_folder "^(/usr)?/lib(64)?/")

# Copies the libraries of a program that are not the system's, and lists all that a linker would need.
function(bundle_libraries program destination)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
  set(links "")
  foreach(library IN LISTS libraries)
    if(NOT library MATCHES "${system_folder}")
      file(INSTALL "${library}" DESTINATION "${destination}" FOLLOW_SYMLINK_CHAIN USE_SOURCE_PERMISSIONS)
      file(REAL_PATH "${library}" original)
      list(APPEND borrowed "${original}")
      cmake_path(GET library FILENAME library)
    endif()
    string(APPEND links "${library}\n")
  endforeach()
  return(PROPAGATE links borrowed)
endfunction()

bundle_libraries("${library_list}" "${home}")
file(WRITE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/cmake/flatacc/libraries.txt" "${links}")

# Each has a folder of its own, as barvinok needs an older isl. They look for their libraries in ../lib.
string(REPLACE ":" ";" program_path "${program_path}")
foreach(name iscc zsolve)
  find_program(${name}_program ${name} PATHS ${program_path} NO_DEFAULT_PATH)
  if(${name}_program AND NOT ${name}_program MATCHES "^(/usr)?/bin/")
    file(INSTALL "${${name}_program}" DESTINATION "${home}/${name}/bin" TYPE PROGRAM)
    list(APPEND borrowed "${${name}_program}")
    bundle_libraries("${${name}_program}" "${home}/${name}/lib")
  endif()
endforeach()
