# Layers: folders that may include only the folders beneath them.

# add_layer(FOLDER [USES FOLDER...])
# Builds FOLDER, such as lib/types, as the object library acctwin-lib-types. Its files
# may include its own headers, those in include/, and those of the layers that it
# uses, directly or not. Any other include of ours fails the build.
function(add_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  string(REPLACE / - target acctwin-${folder})
  file(GLOB files CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  add_library(${target} OBJECT ${files})
  set_property(DIRECTORY APPEND PROPERTY LAYERS ${target})

  set(visible ${folder})
  foreach(used IN LISTS arg_USES)
    string(REPLACE / - lower acctwin-${used})
    # A layer that does not exist yet is an error here, so no cycle can be declared.
    get_target_property(beneath ${lower} VISIBLE_LAYERS)
    list(APPEND visible ${beneath})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES VISIBLE_LAYERS "${visible}")

  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT ${target}.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DVISIBLE=${visible}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${CMAKE_CURRENT_BINARY_DIR}/${target}.checked
    DEPENDS ${files} ${script}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Checking the includes of ${folder}"
    VERBATIM)
  target_sources(${target} PRIVATE ${target}.checked)
endfunction()

# bundle_layers(BUNDLE SETTINGS)
# Gives each layer added so far the interface target SETTINGS and one precompiled
# header, and makes BUNDLE, which adds all of their objects to whatever links it.
function(bundle_layers bundle settings)
  get_directory_property(layers LAYERS)
  list(GET layers 0 first)
  add_library(${bundle} INTERFACE)
  target_link_libraries(${bundle} INTERFACE ${settings})
  precompile_common_headers(${first})
  foreach(target IN LISTS layers)
    target_link_libraries(${target} PRIVATE ${settings})
    target_sources(${bundle} INTERFACE $<TARGET_OBJECTS:${target}>)
    if(NOT target STREQUAL first)
      target_precompile_headers(${target} REUSE_FROM ${first})
    endif()
  endforeach()
endfunction()
