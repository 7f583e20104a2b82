cmake_minimum_required(VERSION 3.20)
project(SharedBuffer LANGUAGES CXX)

find_package(OpenCL REQUIRED)
find_package(Vulkan REQUIRED)

add_executable(shared-buffer main.cpp)
target_compile_features(shared-buffer PRIVATE cxx_std_20)
target_link_libraries(shared-buffer PRIVATE OpenCL::OpenCL Vulkan::Vulkan)
