# libriffle.so loads this module, from its own folder, when a job touches bzip2 or xz.
find_package(BZip2 REQUIRED)
pkg_check_modules(lzma REQUIRED IMPORTED_TARGET liblzma>=5.4)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(riffle_codecs MODULE ${sources})
unify_folders(riffle_codecs ${sources})
set_target_properties(riffle_codecs PROPERTIES CXX_VISIBILITY_PRESET hidden
                                               VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(riffle_codecs PRIVATE riffle riffle_internals BZip2::BZip2 PkgConfig::lzma)
target_link_options(riffle_codecs PRIVATE ${module_link_options})
