#include "runtime/external_semaphore.h"

#include "runtime/device.h"

namespace clast::runtime {
namespace {

constexpr auto syncFile = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;

Outcome<std::shared_ptr<ExternalSemaphore>> create(Device &device, ExternalSemaphore::Type type,
                                                   const void *extension) {
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, extension};
  CLAST_TRY_ASSIGN(Owned<VkSemaphore> semaphore,
                   device.create(device.vk().CreateSemaphore, device.vk().DestroySemaphore, info,
                                 "create a semaphore"));
  return std::make_shared<ExternalSemaphore>(device, type, std::move(semaphore));
}

} // namespace

void findSharedSemaphores(const InstanceFunctions &vk, Adapter &adapter) {
  for (auto type : {VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT, syncFile}) {
    const VkPhysicalDeviceExternalSemaphoreInfo info{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, nullptr, type};
    VkExternalSemaphoreProperties offered{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vk.GetPhysicalDeviceExternalSemaphoreProperties(adapter.handle, &info, &offered);
    if (offered.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT)
      adapter.sharing.importedSemaphores |= type;
    if (offered.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT)
      adapter.sharing.exportedSemaphores |= type;
  }
}

Outcome<std::shared_ptr<ExternalSemaphore>> ExternalSemaphore::createForExport(Device &device,
                                                                               Type type) {
  const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                             nullptr, type};
  return create(device, type, &exported);
}

Outcome<std::shared_ptr<ExternalSemaphore>> ExternalSemaphore::import(Device &device, Type type,
                                                                      int file) {
  CLAST_TRY_ASSIGN(auto semaphore, create(device, type, nullptr));
  const VkImportSemaphoreFdInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
      .semaphore = semaphore->handle(),
      .flags = type == syncFile ? VkFlags{VK_SEMAPHORE_IMPORT_TEMPORARY_BIT} : 0,
      .handleType = type,
      .fd = file};
  CLAST_TRY(check(device.vk().ImportSemaphoreFdKHR(device.handle(), &info), "import a semaphore"));
  return semaphore;
}

Outcome<int> ExternalSemaphore::exportFile() const {
  const VkSemaphoreGetFdInfoKHR info{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr,
                                     semaphore, type};
  int file = -1;
  CLAST_TRY(
      check(device.vk().GetSemaphoreFdKHR(device.handle(), &info, &file), "export a semaphore"));
  return file;
}

} // namespace clast::runtime
