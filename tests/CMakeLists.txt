find_package(GTest REQUIRED)

# Tests reach what libriffle.so hides, so they hold its objects. They export those, so that a module
# which they load works on the same copy.
add_library(riffle_objects INTERFACE)
target_sources(riffle_objects INTERFACE $<TARGET_OBJECTS:riffle>)
target_include_directories(riffle_objects INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(riffle_objects INTERFACE riffle_internals)
target_link_options(riffle_objects INTERFACE LINKER:--export-dynamic)

set(fuzz_targets fuzz/parquet_file.cpp fuzz/parquet_targets.cpp fuzz/targets.cpp)
file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(riffle_tests EXCLUDE_FROM_ALL ${sources} ${fuzz_targets})
target_include_directories(riffle_tests PRIVATE .)
# The tests' time is spent in the library, so they are compiled the quick way.
target_compile_options(riffle_tests PRIVATE -O0)
target_link_libraries(riffle_tests PRIVATE riffle_objects GTest::gtest_main)
add_dependencies(riffle_tests riffle_codecs)

# The command-line tests preload this into riffle.
add_library(riffle_shim MODULE cli/shim.cpp)
target_compile_options(riffle_shim PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(riffle_shim PRIVATE -fno-sanitize=all)
target_link_libraries(riffle_shim PRIVATE ${CMAKE_DL_LIBS})

# Links only with clang, in the fuzz preset.
add_executable(riffle_fuzz EXCLUDE_FROM_ALL
  fuzz/main.cpp ${fuzz_targets} unit/csv_oracle.cpp unit/support.cpp)
target_include_directories(riffle_fuzz PRIVATE .)
target_link_options(riffle_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(riffle_fuzz PRIVATE riffle_objects GTest::gtest)
add_dependencies(riffle_fuzz riffle_codecs)
if(TARGET riffle_parquet)
  add_dependencies(riffle_fuzz riffle_parquet)
endif()
