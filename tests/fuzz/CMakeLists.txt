# Each file in targets/ is a libFuzzer target. Its inputs are in corpus/TARGET, or, where it reads
# several formats, in corpus/TARGET.FORMAT. An ordinary build replays them as tests.
add_library(fuzz_support STATIC fuzzing.c)
target_link_libraries(fuzz_support PUBLIC test_support)

file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY . OUTPUT_NAME ${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  list(APPEND fuzzers fuzz_${name})
  if(FABRICMAP_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    file(GLOB inputs CONFIGURE_DEPENDS corpus/${name}/* corpus/${name}.*/*)
    add_test(NAME replay_${name} COMMAND fuzz_${name} ${inputs})
  endif()
endforeach()
target_link_libraries(fuzz_bw_agent_lines PRIVATE fabricmap_private)

# These parsers belong to the commands, and not to a library.
set(tools ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(fuzz_support INTERFACE ${tools})
target_sources(fuzz_site_file PRIVATE ${tools}/cli/site_file.c)
target_sources(fuzz_state_file PRIVATE ${tools}/native/local/state.c ${tools}/cli/clock.c)

add_custom_target(fuzzers DEPENDS ${fuzzers})
