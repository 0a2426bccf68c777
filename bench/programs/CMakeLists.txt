foreach(name IN ITEMS call_library sort_records)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE riffle::riffle)
endforeach()

add_library(without_avx512 MODULE without_avx512.cpp)
target_link_libraries(without_avx512 PRIVATE riffle_internals)
target_link_options(without_avx512 PRIVATE LINKER:--as-needed)
