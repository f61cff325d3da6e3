cmake_minimum_required(VERSION 3.25)
project(flatacc VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(CMAKE_UNITY_BUILD "Compile each folder of src as one unit, which is three times faster" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# The checks of pointers that are left out of UBSan double the time to compile, and ASan finds most of those faults.
set(CMAKE_CXX_FLAGS_ADDRESS "-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all \
-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size")
set(CMAKE_CXX_FLAGS_MINIMAL "-O0")
set(CMAKE_CXX_FLAGS_THREAD "-O1 -g1 -fsanitize=thread")
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# GCC reports these inside std::optional and std::vector once they are inlined.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-shadow>")
# A tenth less time to compile: GCC collects its garbage only from 1 GB on.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1048576>")
add_link_options("LINKER:--as-needed")

option(FLATACC_WITH_SPOT "Check LTL properties. Spot puts the build under the GPL." ON)
option(FLATACC_WITH_PYTHON "Build the Python module" OFF)
include(CTest)
include(src/package/dependencies.cmake)
set(FLATACC_PROGRAM_PATH "${isl_PREFIX}/bin" CACHE STRING "Where to look for iscc, zsolve and dot before PATH")

foreach(asset page.css diagram.js plot.js stepper.js)
  string(MAKE_C_IDENTIFIER ${asset} variable)
  file(READ src/app/report/html/${asset} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/app/report/html/${asset})
endforeach()
configure_file(src/app/report/html/page_assets.hpp.in generated/page_assets.hpp @ONLY)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp grammar/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/app/(cli/(main|allocator|delay_load|fmt_code)\\.cpp$|python/)")
add_library(flatacc_library STATIC ${library_sources})
# The program and the Python module link the same objects. Calls within them stay direct, and may be inlined.
set_target_properties(flatacc_library PROPERTIES OUTPUT_NAME flatacc POSITION_INDEPENDENT_CODE ON
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(flatacc_library PRIVATE -fno-semantic-interposition)
target_include_directories(flatacc_library PUBLIC src . PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(flatacc_library SYSTEM PRIVATE ${SPIRIT_INCLUDE_DIR})
target_link_libraries(flatacc_library
  PUBLIC fmt::fmt Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE PkgConfig::isl PkgConfig::gmp z3::libz3 nlohmann_json::nlohmann_json CLI11::CLI11
          pugixml::pugixml PkgConfig::highs ${BLISS_LIBRARY})
if(FLATACC_WITH_SPOT)
  target_link_libraries(flatacc_library PRIVATE PkgConfig::spot)
  target_compile_definitions(flatacc_library PUBLIC FLATACC_WITH_SPOT)
endif()

file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS src/*.hpp grammar/*.hpp)
add_custom_command(OUTPUT layers.checked DEPENDS ${library_sources} ${library_headers} src/package/layers.cmake
  COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/src/package/layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked COMMENT "Checking the layers" VERBATIM)
add_custom_target(layers DEPENDS layers.checked)
add_dependencies(flatacc_library layers)

# Larger units compile sooner in all, and smaller ones after an edit.
set(unit_folder "(engines|io|app)/[a-z_]+|[a-z]+")
if(CMAKE_BUILD_TYPE MATCHES "^(Address|Thread)$")
  set(unit_folder "[a-z]+")
endif()
set_target_properties(flatacc_library PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS library_sources)
  if(source MATCHES "/src/(${unit_folder})/[a-z_/]+\\.cpp$")
    string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endif()
endforeach()

set(common_headers
  <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex> <ranges> <set> <unordered_map> <variant> <fmt/ranges.h>)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(flatacc_library PRIVATE ${common_headers})
endif()

set_source_files_properties(src/base/subprocess.cpp
  PROPERTIES COMPILE_DEFINITIONS FLATACC_DEPENDENCY_PROGRAMS="${FLATACC_PROGRAM_PATH}")

set_source_files_properties(src/app/cli/options.cpp PROPERTIES COMPILE_DEFINITIONS FLATACC_VERSION="${PROJECT_VERSION}")

if(CMAKE_BUILD_TYPE STREQUAL Address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(fuzz_readers tests/fuzz/readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE flatacc_library -fsanitize=fuzzer)
  target_compile_options(flatacc_library PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth
                         -fsanitize-coverage-allowlist=${PROJECT_SOURCE_DIR}/tests/fuzz/covered.txt)
endif()

add_executable(flatacc src/app/cli/main.cpp)
target_link_libraries(flatacc PRIVATE flatacc_library)
# Sanitizers bring an allocator of their own.
if(NOT CMAKE_BUILD_TYPE MATCHES "^(Address|Thread)$")
  target_sources(flatacc PRIVATE src/app/cli/allocator.cpp)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    include(src/package/delay_load.cmake)
  endif()
endif()

if(FLATACC_WITH_PYTHON)
  include(src/package/python.cmake)
endif()
include(src/package/install.cmake)

if(BUILD_TESTING)
  add_executable(baseline bench/baseline.cpp)
  target_link_libraries(baseline PRIVATE flatacc_library PkgConfig::isl z3::libz3)
  add_subdirectory(tests)
endif()
