# The Python package, in python/riffle of the build folder. From Python 3.12 it is on the stable ABI.

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind 2 CONFIG QUIET HINTS ${Python_SITELIB}/nanobind/cmake)
if(NOT nanobind_FOUND)
  message(NOTICE "Python's headers or nanobind were not found, so this build has no Python package.")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/riffle)
set(commands "$<FILTER:$<TARGET_OBJECTS:riffle_cli>,EXCLUDE,/main\\.cpp>")
target_compile_options(riffle_cli PRIVATE -fPIC)

nanobind_add_module(riffle_python STABLE_ABI NB_SUPPRESS_WARNINGS NOSTRIP
                    arguments.cpp module.cpp session.cpp signatures.cpp table.cpp)
# nanobind's own sources are not written for this project's warnings.
file(GLOB nanobind_sources ${NB_DIR}/src/*.cpp)
set_source_files_properties(${nanobind_sources} PROPERTIES COMPILE_OPTIONS -Wno-conversion)
add_executable(riffle_stubs signatures.cpp stubs.cpp)
foreach(target riffle_python riffle_stubs)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RIFFLE_UNITY})
  target_sources(${target} PRIVATE ${commands})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cli)
  target_link_libraries(${target} PRIVATE riffle::riffle Threads::Threads fmt::fmt)
endforeach()
target_compile_options(riffle_stubs PRIVATE -O0)
add_custom_command(OUTPUT ${package}/_core.pyi COMMAND riffle_stubs ${package}/_core.pyi
                   DEPENDS riffle_stubs COMMENT "Writing Python's type stubs")
add_custom_target(riffle_python_stubs ALL DEPENDS ${package}/_core.pyi)

# An installed package has the program's bin and lib folders inside it, and here links stand for them.
set(python_rpath "$ORIGIN/lib/riffle:$ORIGIN/lib/riffle/third-party")
set_target_properties(riffle_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "${python_rpath}" BUILD_WITH_INSTALL_RPATH ON)
file(MAKE_DIRECTORY ${package}/bin ${package}/lib)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/riffle ${package}/bin/riffle SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR} ${package}/lib/riffle SYMBOLIC)
set(files __init__.py __main__.py _report.py py.typed)
foreach(file IN LISTS files)
  configure_file(riffle/${file} ${package}/${file} COPYONLY)
endforeach()

# The interpreter that the package is built for, with the package on its path.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/riffle-python CONTENT
     "#!/bin/sh\nPYTHONPATH='${CMAKE_CURRENT_BINARY_DIR}' exec '${Python_EXECUTABLE}' \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE WORLD_READ WORLD_EXECUTE)

list(TRANSFORM files PREPEND riffle/)
install(TARGETS riffle_python DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${files} ${package}/_core.pyi DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
# A conda compiler adds its own folder to the run path, which CMake would leave in place.
install(CODE "file(RPATH_SET FILE \"\${CMAKE_INSTALL_PREFIX}/$<TARGET_FILE_NAME:riffle_python>\"
                   NEW_RPATH [[${python_rpath}]])" COMPONENT python EXCLUDE_FROM_ALL)
