# All that libriffle.so exports: functions and classes of the namespace riffle, by name. A class
# brings its members. Anything else is hidden, and to use it from outside is an undefined symbol.

# What include/riffle declares.
set(public_names
  # Jobs
  abandon_jobs abandon_unfinished_job arrow_input check concat convert csv2hive csv2schema dedupe
  diff group hive join merge prefer_string_views read_arrow report_failure schema schema2hive sniff
  sort split stats summarize view view_diff view_stats
  spark::concat spark::convert spark::dedupe spark::diff spark::group spark::join spark::serve
  spark::sort spark::split
  # Their options and results
  Delimiter Env Error File Lock aggregate_functions counted expression_functions format_name
  format_names nearest parse_size printable show_size to_json to_table type_name version
  # What the templates that sort a caller's records call
  detail::Packed detail::PackedSorter detail::append_text_key detail::enlarge detail::merge_packed
  detail::name_columns detail::release detail::sort_packed
  # Writing a format
  Arena Batch Budget Context Encoder Format Input Reader RecordSpan Records Sink Source Stream Styles
  Texts Turn Vector Writer register_format
)

# What the modules need besides. It is bound to one release, and is no part of the interface.
set(private_names
  # bzip2 and xz
  ChunkedSink DecodedStream
  # Parquet
  ColumnFinder DateFormat DateTime PlainAmounts ShortNumbers StoredParser ValueParser
  arrow_c::ArrayBuilder arrow_c::append_texts arrow_c::export_field arrow_c::import_field
  parquet::append_page_header parquet::inflate_snappy parquet::page_checksum
  parquet::store_as_snappy parquet::take_page_header is_all_ascii
  defer_misfits describe_invalid_utf8 distinct_names from_julian full_type_name has_same_type
  is_category is_marker_word is_named_null is_utf8 json_string key_type_of limits_of natural_less
  parallel_for reject_invalid_utf8 require_utf8_names run_ordered set_clock shown shown_list spell_duration
  spell_float spell_number spell_numbers spell_uuid spell_wide_decimal spelling_of suggestion
  write_iso write_time
)

# Patterns for each name's functions, const functions, and type information and virtual table. They
# are mangled, as the length before each part then keeps "sort" from matching "sort_runs".
function(symbol_patterns result)
  foreach(name IN LISTS ARGN)
    string(REPLACE "::" ";" parts "riffle::${name}")
    set(mangled "")
    foreach(part IN LISTS parts)
      string(LENGTH ${part} length)
      string(APPEND mangled ${length}${part})
    endforeach()
    string(APPEND patterns "    _ZN${mangled}*; _ZNK${mangled}*; _ZT?N${mangled}*;\n")
  endforeach()
  set(${result} "${patterns}" PARENT_SCOPE)
endfunction()

symbol_patterns(public_patterns ${public_names})
symbol_patterns(private_patterns ${private_names})
set(version_script ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${version_script} @ONLY CONTENT [[
RIFFLE_@abi_version@ {
  global:
@public_patterns@
  local: *;
};
RIFFLE_PRIVATE_@PROJECT_VERSION@ {
  global:
@private_patterns@
};
]])
target_link_options(riffle PRIVATE LINKER:--version-script=${version_script})
set_property(TARGET riffle APPEND PROPERTY LINK_DEPENDS ${version_script})
