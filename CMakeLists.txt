cmake_minimum_required(VERSION 3.25)
project(riffle VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Sorts, merges, concatenates, splits and converts flat files of any size")

option(RIFFLE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RIFFLE_PYTHON "Build the Python package, where nanobind is found" ${PROJECT_IS_TOP_LEVEL})
option(RIFFLE_UNITY "Compile each folder as one file, which takes a third of the time" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

find_package(PkgConfig REQUIRED)
# Some dependencies ask for this later, which would change the flags on the second configure.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

function(unify_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RIFFLE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    # Highway compiles such a file once for each kind of processor.
    file(STRINGS ${source} includes_itself REGEX "HWY_TARGET_INCLUDE")
    if(NOT includes_itself)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

add_subdirectory(src)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(cli)
  add_subdirectory(packaging)
  add_subdirectory(examples EXCLUDE_FROM_ALL)
  add_subdirectory(bench/programs EXCLUDE_FROM_ALL)
endif()
if(RIFFLE_PYTHON)
  add_subdirectory(python)
endif()
if(RIFFLE_TESTS)
  add_subdirectory(tests)
endif()
