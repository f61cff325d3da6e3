# Defines flatacc::flatacc.
if(TARGET flatacc::flatacc)
  return()
endif()
include(CMakeFindDependencyMacro)
find_dependency(Threads)

get_filename_component(flatacc_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/libraries.txt" flatacc_DEPENDENCIES)
list(TRANSFORM flatacc_DEPENDENCIES PREPEND "${flatacc_PREFIX}/lib/flatacc/" REGEX "^[^/]")

add_library(flatacc::flatacc STATIC IMPORTED)
set_target_properties(flatacc::flatacc PROPERTIES
  IMPORTED_LOCATION "${flatacc_PREFIX}/lib/libflatacc.a"
  INTERFACE_INCLUDE_DIRECTORIES "${flatacc_PREFIX}/include"
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_LINK_LIBRARIES "${flatacc_DEPENDENCIES};Threads::Threads;${CMAKE_DL_LIBS}")
