find_package(FastFloat REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy libhwy-contrib)
find_package(simdjson REQUIRED)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED libxxhash>=0.8)  # only its header is used

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/formats/parquet/module/|/io/codecs/")
add_library(riffle SHARED ${sources})
unify_folders(riffle ${sources})
add_library(riffle::riffle ALIAS riffle)
target_compile_features(riffle PUBLIC cxx_std_20)
target_include_directories(riffle PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_source_files_properties(simd/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS RIFFLE_VERSION="${PROJECT_VERSION}")

# Gathering a row's five numbers in a vector, to store them at once, is slower than five stores.
set_source_files_properties(formats/csv/scanner.cpp PROPERTIES
                            COMPILE_OPTIONS -fno-tree-slp-vectorize)

# Spark's driver script is compiled in, so that there is no file to install or find.
file(READ engines/spark/driver.py driver_script)
configure_file(engines/spark/driver_script.h.in spark/driver_script.h @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engines/spark/driver.py)
set_source_files_properties(engines/spark/session.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/spark)

# Calls inside the library are bound and inlined as they would be in a static one.
target_compile_options(riffle PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_options(riffle PRIVATE LINKER:-Bsymbolic-functions LINKER:--as-needed)

# Before 1.0, each minor version has a binary interface of its own.
set(abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(riffle PROPERTIES SOVERSION ${abi_version})
include(exports.cmake)

# What the library's own sources need, and the tests that reach into them.
add_library(riffle_internals INTERFACE)
target_include_directories(riffle_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(riffle_internals SYSTEM INTERFACE ${xxhash_INCLUDE_DIRS})
# GCC cannot force all of its functions inline at -Og.
target_compile_definitions(riffle_internals INTERFACE $<$<CONFIG:Debug>:XXH_NO_INLINE_HINTS=1>)
target_link_libraries(riffle_internals INTERFACE
  FastFloat::fast_float
  PkgConfig::expat
  PkgConfig::highway
  PkgConfig::isal
  PkgConfig::pcre2
  PkgConfig::utf8proc
  PkgConfig::zstd
  Threads::Threads
  ${CMAKE_DL_LIBS}
  fmt::fmt
  simdjson::simdjson
)
target_link_libraries(riffle PRIVATE riffle_internals)

# A module that uses what exports.cmake lacks then fails to link, and not in the middle of a job.
# Debug builds are spared, as clang leaves a sanitizer's symbols undefined.
set(module_link_options LINKER:--as-needed $<$<NOT:$<CONFIG:Debug>>:LINKER:--no-undefined>)
add_subdirectory(formats/parquet/module)
add_subdirectory(io/codecs)
