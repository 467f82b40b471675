cmake_minimum_required(VERSION 3.25)
project(lower_abs LANGUAGES CXX)

find_package(shakedown REQUIRED)
find_package(GTest REQUIRED)

# Whatever links shakedown::shakedown is compiled with coverage for the fuzzer.
add_library(lower_abs STATIC lower_abs.cpp)
target_link_libraries(lower_abs PUBLIC shakedown::shakedown)

add_executable(lower-abs main.cpp)
target_link_libraries(lower-abs PRIVATE lower_abs)

enable_testing()
add_executable(lower_abs_test lower_abs_test.cpp)
target_link_libraries(lower_abs_test PRIVATE lower_abs GTest::gmock GTest::gtest_main)
add_test(NAME lower_abs_test COMMAND lower_abs_test)
