# What `cmake --install` lays out. Every path in it is relative, so the tree can be moved.

include(CMakePackageConfigHelpers)

add_subdirectory(manual)

# The library has a folder of its own, for its modules and for what is bundled with it.
set(library_dir lib/riffle)
set(program_rpath "$ORIGIN/../${library_dir}:$ORIGIN/../${library_dir}/third-party")
set(library_rpath "$ORIGIN:$ORIGIN/third-party")
set(libraries riffle riffle_codecs)
install(TARGETS riffle_codecs DESTINATION ${library_dir})
if(TARGET riffle_parquet)
  list(APPEND libraries riffle_parquet)
  install(TARGETS riffle_parquet DESTINATION ${library_dir})
endif()
set_target_properties(riffle_cli PROPERTIES INSTALL_RPATH "${program_rpath}:$ORIGIN")
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH "${library_rpath}")
# A run path that CMake rewrites is padded with empty entries, which mean the current folder.
set_target_properties(riffle_cli ${libraries} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS riffle EXPORT riffle DESTINATION ${library_dir} INCLUDES DESTINATION include)
install(TARGETS riffle_cli DESTINATION bin)
foreach(name csv2hive csv2schema schema2hive)
  install(FILES ${PROJECT_BINARY_DIR}/${name} ${PROJECT_BINARY_DIR}/${name}.sh DESTINATION bin)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/riffle DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
        DESTINATION share/doc/riffle)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
              ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/riffle)

# A build from a conda environment needs that environment's libraries, so they are installed too.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_dir)
cmake_path(GET compiler_dir PARENT_PATH environment)
if(IS_DIRECTORY ${environment}/conda-meta)
  # A process has one C++ runtime, and a caller's compiler may have an older one than riffle needs.
  target_link_libraries(riffle INTERFACE
                        $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${library_dir}/libstdc++.so.6>)
  set(pc_runtime -l:libstdc++.so.6)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE_NAME:\\0>" OUTPUT_VARIABLE library_files)
  file(CONFIGURE OUTPUT bundle.cmake.in @ONLY CONTENT [[
    set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
    set(files @library_files@)
    list(TRANSFORM files PREPEND "@PROJECT_BINARY_DIR@/" OUTPUT_VARIABLE built)
    execute_process(COMMAND "@environment@/bin/python" "@CMAKE_CURRENT_SOURCE_DIR@/bundle.py"
                            "${root}/@library_dir@" "$<TARGET_FILE:riffle_cli>" ${built}
                    COMMAND_ERROR_IS_FATAL ANY)
    # The compiler adds its own folder to each run path, which CMake would leave in place.
    file(RPATH_SET FILE "${root}/bin/riffle" NEW_RPATH "@program_rpath@")
    foreach(file IN LISTS files)
      file(RPATH_SET FILE "${root}/@library_dir@/${file}" NEW_RPATH "@library_rpath@")
    endforeach()
  ]])
  file(GENERATE OUTPUT bundle.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake.in)
  install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/bundle.cmake)
endif()

# A program that asks for an earlier version is compiled against this one. It is the soname that
# keeps its old binary from loading this library.
write_basic_package_version_file(riffle-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT riffle FILE riffle-targets.cmake NAMESPACE riffle:: DESTINATION lib/cmake/riffle)
install(FILES riffle-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/riffle-config-version.cmake
        DESTINATION lib/cmake/riffle)

# share/pkgconfig is the one folder that every distribution searches.
configure_file(riffle.pc.in riffle.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/riffle.pc DESTINATION share/pkgconfig)
