cmake_minimum_required(VERSION 3.25)
project(calculator LANGUAGES C)

find_package(shakedown-ralloc REQUIRED)

add_executable(calculator calculator.c)
target_link_libraries(calculator PRIVATE shakedown::ralloc)
target_compile_options(calculator PRIVATE -g) # So that reports have lines.
