// Stands in for AMD's HSA runtime, and for the little of HIP that tests call;
// see stand-in.h. GPUS lists target ids, as in "gfx90a:xnack-,gfx1100".
//
// Each command is done before the call that submits it returns. The numbers are
// those of hsa.h and hsa_ext_amd.h.
#include "test/gpu/Inputs/stand-in.h"

#include <atomic>

using namespace standin;

namespace {

constexpr int Failed = 0x1000, InvalidArgument = 0x1001,
              OutOfResources = 0x1008, InvalidSymbol = 0x1013;

/// The processor is agent 1, and the GPUs follow. Each has one pool of memory
/// and one instruction set, with the same number.
using Agent = uint64_t;
constexpr Agent Processor = 1, FirstGpu = 2;
using Signal = std::atomic<int64_t>;
using Visitor = int (*)(uint64_t, void *);

std::string targetOf(Agent Gpu) { return listGpus("gfx90a").at(Gpu - FirstGpu); }

struct Packet {
  uint16_t Header, Dimensions;
  std::array<uint16_t, 4> Lanes;
  std::array<uint32_t, 3> Size; ///< In lanes.
  uint32_t StackBytes, SharedBytes;
  const Kernel *Code;
  const void *Parameters;
  uint64_t Reserved;
  Signal *Completion;
};

/// It starts as an hsa_queue_t does.
struct Queue {
  uint32_t Type = 0, Features = 1;
  Packet *Packets;
  Queue *Doorbell = this;
  uint32_t Size, Reserved = 0;
  uint64_t Id = 0;
  Agent Gpu;
  std::atomic<uint64_t> Written = 0, Read = 0;
};

std::mutex QueuesMutex;
std::map<const void *, Queue *> Doorbells;
thread_local int HipDevice;
/// The GPU of the last allocation that was not HIP's.
std::atomic<int> BusyDevice;

void runPacket(const Packet &Next, Agent Gpu) {
  constexpr uint16_t KernelDispatch = 2;
  if ((Next.Header & 0xFF) == KernelDispatch &&
      !launch("hsa", *Next.Code,
              {int(Gpu - FirstGpu), Next.Size[0] / Next.Lanes[0], Next.Lanes[0]},
              Next.Parameters))
    std::abort();
  if (Next.Completion)
    --*Next.Completion;
}

/// Reads the size of the parameters from the kernel's descriptor.
Kernel *findKernel(const char *Image, std::string_view Symbol) {
  std::span<const Elf64_Shdr> Sections = sectionsOf(Image);
  for (const Elf64_Shdr &Table : Sections) {
    if (Table.sh_type != SHT_DYNSYM)
      continue;
    for (const Elf64_Sym &Each :
         std::span(reinterpret_cast<const Elf64_Sym *>(Image + Table.sh_offset),
                   Table.sh_size / sizeof(Elf64_Sym))) {
      if (Image + Sections[Table.sh_link].sh_offset + Each.st_name != Symbol)
        continue;
      const Elf64_Shdr &Home = Sections[Each.st_shndx];
      const auto *Descriptor = reinterpret_cast<const uint32_t *>(
          Image + Home.sh_offset + (Each.st_value - Home.sh_addr));
      return new Kernel{std::string(Symbol.substr(0, Symbol.rfind(".kd"))),
                        Descriptor[2]};
    }
  }
  return nullptr;
}

template <class Type> int answer(void *To, Type Value) {
  std::memcpy(To, &Value, sizeof Value);
  return 0;
}

int answer(void *To, const std::string &Text) {
  std::memcpy(To, Text.c_str(), Text.size() + 1);
  return 0;
}

} // namespace

#define ENTER                                                                  \
  if (fails(__func__))                                                         \
  return Failed

extern "C" {

int hsa_init() { return fails(__func__) ? OutOfResources : 0; }
int hsa_status_string(int, const char **Text) { return *Text = "it broke", 0; }
int hsa_system_get_info(int, void *) { return InvalidArgument; }

int hsa_iterate_agents(Visitor Visit, void *Data) {
  for (Agent Each = Processor; Each < FirstGpu + listGpus("gfx90a").size();
       ++Each)
    if (int Status = Visit(Each, Data))
      return Status;
  return 0;
}

int hsa_agent_get_info(Agent Asked, int Attribute, void *Value) {
  enum { Name = 0, Feature = 2, WavefrontSize = 6, MostLanes = 7, MostSize = 9, Type = 17 };
  constexpr int Uuid = 0xA011, Frequency = 0xA016, Properties = 0xA114;
  if (Attribute == Type)
    return answer(Value, int(Asked != Processor));
  std::string Target = targetOf(Asked);
  switch (Attribute) {
  case Name:
    return answer(Value, Target.substr(0, Target.find(':')));
  case Feature: // It runs kernels.
    return answer(Value, 1);
  case Uuid:
    return answer(Value, "GPU-" + std::to_string(Asked));
  case WavefrontSize:
    return answer(Value, Target.starts_with("gfx1") ? 32 : 64);
  case MostLanes:
    return answer(Value, std::array<uint16_t, 3>{1024, 1024, 1024});
  case MostSize:
    return answer(Value, std::array{~0U, ~0U, ~0U});
  case Frequency:
  case Properties:
    return answer(Value, uint64_t(0));
  default: // Counts of queues, compute units and the like.
    return answer(Value, 64);
  }
}

int hsa_agent_iterate_isas(Agent Gpu, Visitor Visit, void *Data) {
  return Visit(Gpu, Data);
}

int hsa_isa_get_info_alt(Agent Gpu, int Attribute, void *Value) {
  std::string Name = "amdgcn-amd-amdhsa--" + targetOf(Gpu);
  return Attribute ? answer(Value, Name)
                   : answer(Value, uint32_t(Name.size() + 1));
}

int hsa_amd_agent_iterate_memory_pools(Agent Owner, Visitor Visit, void *Data) {
  return Visit(Owner, Data);
}

int hsa_amd_memory_pool_get_info(Agent Owner, int Attribute, void *Value) {
  enum { Segment = 0, Flags = 1, Size = 2 };
  constexpr int FineForArguments = 3, Coarse = 4;
  if (Attribute == Segment || Attribute == Flags)
    return answer(Value, Attribute == Segment   ? 0
                         : Owner == Processor ? FineForArguments
                                              : Coarse);
  return Attribute == Size ? answer(Value, Gpus::Capacity) : InvalidArgument;
}

int hsa_amd_agent_memory_pool_get_info(Agent, Agent, int, void *Access) {
  return answer(Access, 1);
}

int hsa_amd_memory_pool_allocate(Agent Owner, size_t Size, uint32_t,
                                 Pointer *Made) {
  ENTER;
  if (Owner != Processor)
    BusyDevice = Owner - FirstGpu;
  *Made = Owner == Processor ? Pointer(std::aligned_alloc(64, (Size + 63) & -64))
                             : Gpus::get().allocate(Size);
  return *Made ? 0 : OutOfResources;
}

int hsa_amd_memory_pool_free(void *Memory) {
  if (Gpus::get().find(Pointer(Memory)).first)
    Gpus::get().release(Pointer(Memory));
  else
    std::free(Memory);
  return 0;
}

int hsa_amd_memory_lock(void *Host, size_t, void *, int, void **OnGpu) {
  return *OnGpu = Host, 0;
}

int hsa_amd_pointer_info(Pointer At, uint64_t *Info, void *, void *, void *) {
  auto [Begin, Size] = Gpus::get().find(At);
  answer(reinterpret_cast<uint32_t *>(Info) + 1, uint32_t(Begin != 0));
  return answer(Info + 1,
                std::array<uint64_t, 5>{Begin, 0, Size, 0,
                                        Begin ? FirstGpu + BusyDevice : 0});
}

int hsa_amd_memory_async_copy(void *To, Agent, const void *From, Agent,
                              size_t Size, uint32_t, const void *,
                              Signal *Completion) {
  ENTER;
  return copy(To, From, Size), --*Completion, 0;
}

int hsa_amd_signal_create(int64_t Value, uint32_t, void *, uint64_t,
                          Signal **Made) {
  return *Made = new Signal(Value), 0;
}
int64_t hsa_signal_load_scacquire(Signal *Asked) { return *Asked; }
void hsa_signal_store_screlease(Signal *Changed, int64_t Value) {
  *Changed = Value;
}
void hsa_signal_subtract_screlease(Signal *Changed, int64_t Value) {
  *Changed -= Value;
}
int64_t hsa_signal_wait_scacquire(Signal *Awaited, int, int64_t, uint64_t,
                                  int) {
  fails(__func__);
  return *Awaited;
}
int hsa_amd_signal_async_handler(Signal *Awaited, int, int64_t,
                                 bool (*Handle)(int64_t, void *), void *Data) {
  return Handle(*Awaited, Data), 0;
}

int hsa_queue_create(Agent Gpu, uint32_t Size, uint32_t, void *, void *,
                     uint32_t, uint32_t, Queue **Made) {
  *Made = new Queue{.Packets = new Packet[Size](), .Size = Size, .Gpu = Gpu};
  std::scoped_lock Lock(QueuesMutex);
  return Doorbells[*Made] = *Made, 0;
}
uint64_t hsa_queue_add_write_index_relaxed(Queue *Own, uint64_t Count) {
  return Own->Written.fetch_add(Count);
}
uint64_t hsa_queue_load_read_index_scacquire(Queue *Own) { return Own->Read; }

void hsa_signal_store_relaxed(void *Changed, int64_t Value) {
  std::scoped_lock Lock(QueuesMutex);
  if (!Doorbells.contains(Changed))
    return hsa_signal_store_screlease(static_cast<Signal *>(Changed), Value);
  fails("the doorbell");
  for (Queue &Rung = *Doorbells[Changed]; int64_t(Rung.Read) <= Value;
       ++Rung.Read)
    runPacket(Rung.Packets[Rung.Read % Rung.Size], Rung.Gpu);
}

int hsa_code_object_reader_create_from_memory(const char *Image, size_t,
                                              const char **Reader) {
  *Reader = Image;
  return reinterpret_cast<const Elf64_Ehdr *>(Image)->e_machine == EM_AMDGPU
             ? 0
             : InvalidArgument;
}
int hsa_executable_create_alt(int, int, const char *, const char ***Made) {
  return *Made = new const char *, 0;
}
int hsa_executable_load_agent_code_object(const char **Executable, Agent Gpu,
                                          const char *Reader, const char *,
                                          void *) {
  std::fprintf(stderr, "hsa: load a code object on GPU %d\n",
               int(Gpu - FirstGpu));
  ENTER;
  return *Executable = Reader, 0;
}
int hsa_executable_validate(void *, uint32_t *Result) { return *Result = 0; }

int hsa_executable_get_symbol_by_name(const char **Executable, const char *Name,
                                      void *, Kernel **Symbol) {
  return (*Symbol = findKernel(*Executable, Name)) ? 0 : InvalidSymbol;
}

int hsa_executable_symbol_get_info(const Kernel *Symbol, int Attribute,
                                   void *Value) {
  enum { Type = 0, ParameterBytes = 11, HasDynamicStack = 15, Object = 22 };
  if (Attribute == Object)
    return answer(Value, Symbol);
  if (Attribute == HasDynamicStack)
    return answer(Value, false);
  return answer(Value, Attribute == ParameterBytes ? Symbol->ParameterBytes
                                                   : uint32_t(Attribute == Type));
}

// Tests call these as a library would. HIP has a current device for each thread.
int hipSetDevice(int Device) { return HipDevice = Device, 0; }
int hipMalloc(Pointer *Made, size_t Size) {
  return !(*Made = Gpus::get().allocate(Size));
}
int hipFree(Pointer Begin) { return Gpus::get().release(Begin), 0; }
int hipPointerGetAttribute(uint32_t *Id, int, Pointer At) {
  return *Id = Gpus::get().idOf(Gpus::get().find(At).first), 0;
}
int hipStreamQuery(void *Stream) { return Gpus::get().isBusy(Stream); }
int hipMemsetD32Async(Pointer First, int Value, size_t Count, void *Stream) {
  return fillLater(Stream, First, Value, Count), 0;
}
int hipDeviceSynchronize() {
  ENTER;
  if (HipDevice == BusyDevice)
    Gpus::get().finish(nullptr);
  return 0;
}

// libomptarget wants all of these to exist.
#define SUCCEEDS(Name)                                                         \
  int Name() { return 0; }
#define UNUSED(Name)                                                           \
  int Name() {                                                                 \
    std::fputs("hsa: unexpected " #Name "\n", stderr);                         \
    return Failed;                                                             \
  }
// clang-format off
SUCCEEDS(hsa_amd_agents_allow_access) SUCCEEDS(hsa_amd_memory_unlock)
SUCCEEDS(hsa_amd_register_system_event_handler) SUCCEEDS(hsa_code_object_reader_destroy)
SUCCEEDS(hsa_executable_destroy) SUCCEEDS(hsa_executable_freeze)
SUCCEEDS(hsa_queue_destroy) SUCCEEDS(hsa_shut_down) SUCCEEDS(hsa_signal_destroy)
UNUSED(hsa_amd_memory_async_copy_on_engine) UNUSED(hsa_amd_memory_fill)
UNUSED(hsa_code_object_deserialize) UNUSED(hsa_code_object_destroy)
UNUSED(hsa_executable_create) UNUSED(hsa_executable_iterate_symbols)
UNUSED(hsa_executable_load_code_object) UNUSED(hsa_memory_copy) UNUSED(hsa_signal_create)
// clang-format on

} // extern "C"
