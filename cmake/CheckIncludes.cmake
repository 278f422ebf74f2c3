# Fails if a file in FOLDER includes a header of ours from outside the folders VISIBLE.
# Run it with `cmake -P`, in the root of the tree.

cmake_minimum_required(VERSION 3.25)

file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines
    REGEX "^ *# *include *[\"<](\\.\\.|compiler-pass|lib|runtime|tools)/")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "[\"<](([^/]*/[^/]*)[^\">]*)" _ "${line}")
    if(NOT CMAKE_MATCH_2 IN_LIST VISIBLE)
      message(SEND_ERROR "${file} includes ${CMAKE_MATCH_1}, which is not beneath ${FOLDER}")
    endif()
  endforeach()
endforeach()
