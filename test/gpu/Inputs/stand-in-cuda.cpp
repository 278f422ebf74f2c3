// Stands in for NVIDIA's driver; see stand-in.h. GPUS lists compute
// capabilities, as in "80,90".
#include "test/gpu/Inputs/stand-in.h"

using namespace standin;

namespace {

constexpr int InvalidValue = 1, OutOfMemory = 2, NoDevice = 100,
              InvalidContext = 201, NotFound = 500, NotReady = 600,
              Failed = 719;

/// A context is its device's number, plus 1.
thread_local long Current;
bool HasLaunched;

/// Reads EIATTR_CBANK_PARAM_SIZE, from the kernel's section of attributes.
uint32_t parameterBytesOf(const char *Image, const std::string &Name) {
  constexpr char HasPayload = 4, ParameterSize = 0x19;
  std::span<const Elf64_Shdr> Sections = sectionsOf(Image);
  const char *Names =
      Image +
      Sections[reinterpret_cast<const Elf64_Ehdr *>(Image)->e_shstrndx].sh_offset;
  for (const Elf64_Shdr &Each : Sections) {
    if (Names + Each.sh_name != ".nv.info." + Name)
      continue;
    for (uint64_t At = 0; At < Each.sh_size; At += 4) {
      const char *Attribute = Image + Each.sh_offset + At;
      uint16_t Value = 0;
      std::memcpy(&Value, Attribute + 2, sizeof Value);
      if (Attribute[1] == ParameterSize)
        return Value;
      At += Attribute[0] == HasPayload ? Value : 0;
    }
  }
  return 0;
}

} // namespace

#define ENTER                                                                  \
  if (fails(__func__))                                                         \
  return Failed

extern "C" {

int cuInit(unsigned) { return fails(__func__) ? NoDevice : 0; }
int cuDriverGetVersion(int *Version) { return *Version = 13000, 0; }
int cuDeviceGetCount(int *Count) { return *Count = listGpus("90").size(), 0; }
int cuDeviceGet(int *Device, int Ordinal) { return *Device = Ordinal, 0; }
int cuDeviceTotalMem_v2(size_t *Bytes, int) {
  return *Bytes = Gpus::Capacity, 0;
}

int cuGetErrorString(int Result, const char **Text) {
  *Text =
      Result == NoDevice ? "no CUDA-capable device is detected" : "it broke";
  return 0;
}

int cuDeviceGetName(char *Name, int Size, int Device) {
  return std::snprintf(Name, Size, "Stand-in %c", 'A' + Device), 0;
}

int cuDeviceGetUuid(char *Bytes, int Device) {
  return std::memset(Bytes, Device + 1, 16), 0;
}

int cuDeviceGetAttribute(int *Value, int Attribute, int Device) {
  ENTER;
  enum { MostBlocks = 5, WarpSize = 10, Major = 75, Minor = 76 };
  int Capability = std::stoi(listGpus("90").at(Device));
  *Value = Attribute == MostBlocks ? 0x7FFFFFFF
           : Attribute == WarpSize ? 32
           : Attribute == Major    ? Capability / 10
           : Attribute == Minor    ? Capability % 10
                                   : 1024;
  return 0;
}

int cuDevicePrimaryCtxRetain(long *Context, int Device) {
  return *Context = Device + 1, 0;
}
int cuDevicePrimaryCtxGetState(int, unsigned *Flags, int *Active) {
  return *Flags = *Active = 0;
}
int cuCtxSetCurrent(long Context) {
  ENTER;
  return Current = Context, 0;
}
int cuCtxGetDevice(int *Device) { return *Device = Current - 1, 0; }
int cuCtxGetLimit(size_t *Value, int) { return *Value = 1024, 0; }
int cuCtxSynchronize() {
  ENTER;
  return Gpus::get().finish(nullptr), 0;
}
int cuStreamCreate(void **Stream, unsigned) {
  ENTER;
  return *Stream = std::malloc(1), 0;
}
int cuEventCreate(void **Event, unsigned) { return *Event = std::malloc(1), 0; }
int cuStreamSynchronize(void *Stream) {
  Gpus::get().finish(Stream);
  return fails(__func__) && HasLaunched ? Failed : 0;
}

int cuModuleLoadDataEx(const void **Module, const char *Image, unsigned, void *,
                       void *) {
  if (std::memcmp(Image, ELFMAG, SELFMAG) ||
      reinterpret_cast<const Elf64_Ehdr *>(Image)->e_machine != EM_CUDA)
    return InvalidValue;
  std::fprintf(stderr, "cuda: load a cubin on GPU %ld\n", Current - 1);
  ENTER;
  return *Module = Image, 0;
}

int cuModuleGetFunction(Kernel **Function, const char *Module,
                        const char *Name) {
  *Function = new Kernel{Name, parameterBytesOf(Module, Name)};
  return (*Function)->ParameterBytes ? 0 : NotFound;
}
int cuModuleGetGlobal_v2(Pointer *, size_t *, void *, const char *) {
  return NotFound;
}
int cuFuncGetAttribute(int *Value, int, void *) { return *Value = 128, 0; }
int cuFuncGetParamInfo(const Kernel *Function, size_t Index, size_t *Offset,
                       size_t *Size) {
  *Offset = 8 * Index;
  *Size = 8;
  return *Offset < Function->ParameterBytes ? 0 : InvalidValue;
}

int cuMemAlloc_v2(Pointer *Device, size_t Size) {
  ENTER;
  if (!Current)
    return InvalidContext;
  return (*Device = Gpus::get().allocate(Size)) ? 0 : OutOfMemory;
}
int cuMemAllocManaged(Pointer *Made, size_t Size, unsigned) {
  return *Made = Gpus::get().allocateManaged(Size), 0;
}
int cuMemFree_v2(Pointer Device) {
  ENTER;
  return Gpus::get().release(Device), 0;
}
int cuMemAllocHost_v2(void **Host, size_t Size) {
  ENTER;
  return *Host = std::malloc(Size), 0;
}
int cuMemFreeHost(void *Host) { return std::free(Host), 0; }

/// It takes the memory's type and id, and the start and size of its range.
int cuPointerGetAttributes(unsigned Count, const int *Attributes, void **Values,
                           Pointer At) {
  ENTER;
  enum { MemoryType = 2, BufferId = 7, RangeStart = 11, RangeSize = 12 };
  constexpr unsigned OnDevice = 2;
  auto [Begin, Size] = Gpus::get().find(At);
  for (unsigned Index = 0; Index < Count; ++Index)
    if (Attributes[Index] == MemoryType)
      *static_cast<unsigned *>(Values[Index]) = Begin ? OnDevice : 0;
    else if (Attributes[Index] == BufferId)
      *static_cast<uint64_t *>(Values[Index]) = Gpus::get().idOf(Begin);
    else if (Attributes[Index] == RangeStart || Attributes[Index] == RangeSize)
      *static_cast<uint64_t *>(Values[Index]) =
          Attributes[Index] == RangeStart ? Begin : Size;
    else
      return InvalidValue;
  return 0;
}

int cuMemcpyHtoDAsync_v2(Pointer To, const void *From, size_t Size, void *) {
  ENTER;
  return copy(To, From, Size), 0;
}
int cuMemcpyDtoHAsync_v2(void *To, Pointer From, size_t Size, void *) {
  ENTER;
  return copy(To, From, Size), 0;
}
int cuMemcpyDtoDAsync_v2(Pointer To, Pointer From, size_t Size, void *) {
  ENTER;
  return copy(To, From, Size), 0;
}

// Tests call these two as a library would.
int cuMemsetD32Async(Pointer First, unsigned Value, size_t Count,
                     void *Stream) {
  return fillLater(Stream, First, Value, Count), 0;
}
int cuMemcpyDtoH_v2(void *To, Pointer From, size_t Size) {
  return copy(To, From, Size), 0;
}
int cuStreamQuery(void *Stream) {
  ENTER;
  return Gpus::get().isBusy(Stream) ? NotReady : 0;
}

int cuLaunchKernel(const Kernel *Function, unsigned X, unsigned Y, unsigned Z,
                   unsigned LanesX, unsigned LanesY, unsigned LanesZ, unsigned,
                   void *, void **, size_t **Extra) {
  ENTER;
  if (!Current)
    return InvalidContext;
  HasLaunched = true;
  // The second word points to the parameters, and the fourth to their size.
  return *Extra[3] == Function->ParameterBytes &&
                 launch("cuda", *Function,
                        {int(Current - 1), X * Y * Z, LanesX * LanesY * LanesZ},
                        Extra[1])
             ? 0
             : InvalidValue;
}

// libomptarget wants all of these to exist.
#define SUCCEEDS(Name)                                                         \
  int Name() { return fails(#Name) ? Failed : 0; }
#define UNUSED(Name)                                                           \
  int Name() {                                                                 \
    std::fputs("cuda: unexpected " #Name "\n", stderr);                        \
    return Failed;                                                             \
  }
// clang-format off
SUCCEEDS(cuCtxSetLimit) SUCCEEDS(cuEventDestroy)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2) SUCCEEDS(cuDevicePrimaryCtxSetFlags_v2)
SUCCEEDS(cuEventQuery) SUCCEEDS(cuEventRecord) SUCCEEDS(cuEventSynchronize)
SUCCEEDS(cuFuncSetAttribute) SUCCEEDS(cuModuleUnload)
SUCCEEDS(cuStreamDestroy_v2) SUCCEEDS(cuStreamWaitEvent)
UNUSED(cuCtxEnablePeerAccess) UNUSED(cuDeviceCanAccessPeer) UNUSED(cuLaunchHostFunc)
UNUSED(cuMemAddressFree) UNUSED(cuMemAddressReserve) UNUSED(cuMemAllocAsync)
UNUSED(cuMemCreate)
UNUSED(cuMemFreeAsync) UNUSED(cuMemGetAllocationGranularity)
UNUSED(cuMemGetInfo) UNUSED(cuMemMap) UNUSED(cuMemRelease) UNUSED(cuMemSetAccess)
UNUSED(cuMemUnmap) UNUSED(cuMemcpyHtoD_v2)
UNUSED(cuMemcpyPeerAsync) UNUSED(cuMemsetD16Async) UNUSED(cuMemsetD2D16Async)
UNUSED(cuMemsetD2D32Async) UNUSED(cuMemsetD2D8Async)
UNUSED(cuMemsetD8Async) UNUSED(cuOccupancyMaxPotentialBlockSize)
UNUSED(cuStreamAddCallback)
// clang-format on

} // extern "C"
