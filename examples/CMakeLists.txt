# A project of its own, which builds against an installed riffle:
#
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.20)
project(riffle_examples LANGUAGES CXX)

if(NOT TARGET riffle::riffle)
  find_package(riffle 0.2 REQUIRED)
endif()

foreach(name IN ITEMS run_job sort_people merge_people push_and_iterate own_format arrow_stream)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE riffle::riffle)
endforeach()
