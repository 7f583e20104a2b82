#include "runtime/instance.h"

#include "clast/device.h"
#include "runtime/driver_environment.h"
#include "runtime/missing_driver.h"
#include "support/text.h"

#include <algorithm>
#include <cctype>

namespace clast::runtime {
namespace {

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char &letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

/// Lower is better. 64-bit integers mark the better equipped of the CPU devices.
int rank(const Adapter &adapter) {
  if (adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
    return 0;
  if (!adapter.isCpu())
    return 1;
  return adapter.features->int64 ? 2 : 3;
}

bool loaderOffers(PFN_vkGetInstanceProcAddr lookUp, std::string_view extension) {
  auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      lookUp(nullptr, "vkEnumerateInstanceExtensionProperties"));
  uint32_t count = 0;
  list(nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  list(nullptr, &count, offered.data());
  return std::ranges::any_of(offered,
                             [&](const auto &one) { return one.extensionName == extension; });
}

uint32_t revisionOf(PFN_vkGetInstanceProcAddr lookUp, std::string_view layer) {
  auto list = reinterpret_cast<PFN_vkEnumerateInstanceLayerProperties>(
      lookUp(nullptr, "vkEnumerateInstanceLayerProperties"));
  uint32_t count = 0;
  list(&count, nullptr);
  std::vector<VkLayerProperties> offered(count);
  list(&count, offered.data());
  auto found =
      std::ranges::find_if(offered, [&](const auto &one) { return one.layerName == layer; });
  return found == offered.end() ? 0 : found->specVersion;
}

} // namespace

Outcome<std::unique_ptr<Instance>> Instance::create(InstanceOptions options) {
  DriverEnvironment environment;
  std::unique_ptr<Instance> instance(new Instance);
  instance->options = std::move(options);
  Outcome<PFN_vkGetInstanceProcAddr> lookUp = openVulkanLoader();
  if (!lookUp)
    return lookUp.error();
  Status started = instance->connect(*lookUp);
  if (started)
    started = instance->findAdapters();
  if (!started)
    return Failure{started.error().fault, started.error().message + explainMissingDriver(*lookUp)};
  return instance;
}

Instance::~Instance() {
  if (messenger)
    vk.DestroyDebugUtilsMessengerEXT(handle, messenger, nullptr);
  if (handle)
    vk.DestroyInstance(handle, nullptr);
}

Status Instance::connect(PFN_vkGetInstanceProcAddr lookUp) {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .pEngineName = "Clast",
                                .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};

  std::vector<const char *> extensions;
  // The loader hides drivers that have only most of Vulkan, such as MoltenVK, unless it is asked.
  if (loaderOffers(lookUp, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }

  const char *layer = "VK_LAYER_KHRONOS_validation";
  auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  // The layer's cache is one file that concurrent processes overwrite.
  auto shaderCache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
  VkValidationFeaturesEXT checks{
      VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &synchronization, 1, &shaderCache};
  if (options.onValidationMessage) {
    info.pNext = &checks;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    extensions.insert(extensions.end(), {"VK_EXT_debug_utils", "VK_EXT_validation_features"});
  }
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();

  auto create = reinterpret_cast<PFN_vkCreateInstance>(lookUp(nullptr, "vkCreateInstance"));
  VkInstance made = VK_NULL_HANDLE;
  CLAST_TRY(check(create(&info, nullptr, &made), "start Vulkan"));
  handle = made;
  vk = loadFunctions(lookUp, handle);
  if (!options.onValidationMessage)
    return {};
  newestRevision = revisionOf(lookUp, layer);

  VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = onMessage,
      .pUserData = this};
  return check(vk.CreateDebugUtilsMessengerEXT(handle, &listener, nullptr, &messenger),
               "listen to the validation layer");
}

Status Instance::findAdapters() {
  uint32_t count = 0;
  CLAST_TRY(check(vk.EnumeratePhysicalDevices(handle, &count, nullptr), "list Vulkan devices"));
  std::vector<VkPhysicalDevice> devices(count);
  CLAST_TRY(
      check(vk.EnumeratePhysicalDevices(handle, &count, devices.data()), "list Vulkan devices"));
  devices.resize(count);
  for (VkPhysicalDevice device : devices)
    if (std::optional<Adapter> adapter = describeAdapter(vk, device, newestRevision))
      found.insert(std::ranges::upper_bound(found, rank(*adapter), {}, rank), *adapter);
  if (found.empty())
    return Failure{Fault::Unsupported, "no device has Vulkan 1.1 and a compute queue"};
  return {};
}

Outcome<const Adapter *> Instance::findAdapter(std::string_view selector) const {
  std::optional<size_t> index = parseNumber<size_t>(selector);
  if (index && *index < found.size())
    return &found[*index];

  // A short number is an index that is too large; a long one may be a model, such as 4090.
  bool mayBeName = !index || selector.size() > 2;
  std::string choices;
  for (const Adapter &adapter : found) {
    if (mayBeName && lowerCase(adapter.name).find(lowerCase(selector)) != std::string::npos)
      return &adapter;
    choices += "\n  " + std::to_string(&adapter - found.data()) + ": " + adapter.name;
  }
  return Failure{Fault::InvalidArgument,
                 "no device matches '" + std::string(selector) + "'; the devices are:" + choices};
}

VkBool32 Instance::onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT,
                             VkDebugUtilsMessageTypeFlagsEXT,
                             const VkDebugUtilsMessengerCallbackDataEXT *data, void *self) {
  auto &instance = *static_cast<Instance *>(self);
  instance.sawMessage = true;
  instance.options.onValidationMessage(data->pMessage);
  return VK_FALSE;
}

} // namespace clast::runtime
