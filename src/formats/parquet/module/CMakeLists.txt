# libriffle.so loads this module, from its own folder, when a job touches Parquet.
find_package(Parquet QUIET)
if(NOT Parquet_FOUND)
  message(NOTICE "Apache Arrow's libparquet was not found, so this build has no Parquet support.")
  return()
endif()
# The module calls libparquet's low-level API, which may change in any major version. Raise this with
# the bound in environment.yml, once the tests pass on the new one.
if(Parquet_VERSION VERSION_GREATER_EQUAL 26)
  message(NOTICE "libparquet ${Parquet_VERSION} is too new, so this build has no Parquet support.")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(riffle_parquet MODULE ${sources})
unify_folders(riffle_parquet ${sources})
set_target_properties(riffle_parquet PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(riffle_parquet PRIVATE riffle riffle_internals Parquet::parquet_shared)
# Below this level, GCC leaves the many short loops over a column's values without SIMD.
target_compile_options(riffle_parquet PRIVATE $<$<CONFIG:Release>:-O3>)
target_link_options(riffle_parquet PRIVATE ${module_link_options})
