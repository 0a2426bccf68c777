foreach(name IN ITEMS call_library sort_records)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE riffle::riffle)
endforeach()

# Arrow brings the library that it is compared with.
find_package(Snappy QUIET)
if(Snappy_FOUND)
  add_executable(page_codec page_codec.cpp)
  target_link_libraries(page_codec PRIVATE riffle::riffle riffle_internals Snappy::snappy)
endif()

add_library(without_avx512 MODULE without_avx512.cpp)
target_link_libraries(without_avx512 PRIVATE riffle_internals)
target_link_options(without_avx512 PRIVATE LINKER:--as-needed)
