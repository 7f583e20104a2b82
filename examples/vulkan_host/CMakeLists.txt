cmake_minimum_required(VERSION 3.20)
project(VulkanHost LANGUAGES CXX)

if(NOT TARGET Clast::Clast)
  find_package(Clast REQUIRED)
endif()
find_package(Vulkan REQUIRED)

add_executable(vulkan-host main.cpp)
target_link_libraries(vulkan-host PRIVATE Clast::Clast Vulkan::Vulkan)
clast_add_kernels(vulkan-host SOURCES ../saxpy.cl OPTIONS --features=-all)
