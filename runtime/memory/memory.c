#include "memory.h"

#include "bias.h"
#include "thread_table.h"
#include "value_hooks.h"

void ep_memory_init(struct ep_memory *memory, const struct ep_image *image,
                    size_t max_thread_lanes, ep_lane_mapper *map_thread_lane) {
  memory->image = image;
  memory->threads = (struct ep_thread_lanes){.image = image,
                                             .shared = &memory->writer,
                                             .capacity = max_thread_lanes,
                                             .map_lane = map_thread_lane};
}

ep_error ep_memory_start(struct ep_memory *memory) {
  struct ep_writer *writer = &memory->writer;
  if (!writer->mapping.counts)
    EP_TRY(ep_writer_detach(writer, memory->image));
  EP_TRY(ep_value_hooks_start(memory->image, writer->mapping.counts));
  ep_bias_publish(writer, memory->image);
  return EP_OK;
}

bool ep_memory_use_thread_table(void) {
  // Only one thread looks, and only once, even if that runs instrumented code.
  static bool has_looked;
  intptr_t offset;
  if (!__atomic_load_n(&has_looked, __ATOMIC_RELAXED) &&
      !__atomic_exchange_n(&has_looked, true, __ATOMIC_RELAXED) &&
      ep_os_find_thread_id(&offset))
    ep_thread_table_start(offset);
  return ep_has_thread_table();
}

static ep_error finish_switch(struct ep_memory *memory) {
  ep_error error = ep_thread_lanes_follow(&memory->threads);
  if (EP_OS_CAN_REMAP)
    return error;
  // The counts have moved to other addresses.
  if (ep_bias_can_change())
    ep_bias_publish(&memory->writer, memory->image);
  ep_value_hooks_move(memory->image, memory->writer.mapping.counts);
  if (ep_has_thread_table())
    ep_thread_erase_all(0);
  ep_memory_gather(memory);
  return error;
}

ep_error ep_memory_follow(struct ep_memory *memory) {
  EP_ASSERT(ep_writer_has_lane(&memory->writer) && !memory->writer.borrowed);
  ++memory->threads.generation;
  return finish_switch(memory);
}

ep_error ep_memory_detach(struct ep_memory *memory) {
  EP_TRY(ep_writer_detach(&memory->writer, memory->image));
  return finish_switch(memory);
}

static bool writer_holds(const struct ep_writer *writer, struct ep_file_id file,
                         uint64_t lock) {
  return ep_writer_has_lane(writer) && writer->mapping.place.lock == lock &&
         ep_same_file(writer->mapping.file, file);
}

bool ep_memory_holds(const struct ep_memory *memory, struct ep_file_id file,
                     uint64_t lock) {
  for (size_t i = 0; i < memory->threads.count; ++i)
    if (writer_holds(&memory->threads.lanes[i].writer, file, lock))
      return true;
  return writer_holds(&memory->writer, file, lock);
}

void ep_memory_gather(struct ep_memory *memory) {
  ep_writer_gather(&memory->writer, memory->image);
  ep_thread_lanes_gather(&memory->threads);
}

void ep_memory_transfer(struct ep_memory *memory, enum ep_transfer_mode mode,
                        uint8_t *to) {
  ep_thread_lanes_gather(&memory->threads);
  ep_writer_transfer(&memory->writer, memory->image, mode, to);
  ep_thread_lanes_transfer(&memory->threads, mode, to);
}

ep_error ep_memory_sync(const struct ep_memory *memory) {
  EP_TRY(ep_writer_sync(&memory->writer, memory->image));
  return ep_thread_lanes_sync(&memory->threads);
}

void ep_memory_inherit(struct ep_memory *memory) {
  // Unless it gets a lane of its own, the child is not alone in the module's.
  EP_THREADS.is_alone = "";
  memory->writer.borrowed = ep_writer_has_lane(&memory->writer);
  for (size_t i = 0; i < memory->threads.count; ++i) {
    struct ep_writer *writer = &memory->threads.lanes[i].writer;
    writer->borrowed = ep_writer_has_lane(writer);
  }
}

void ep_memory_salvage(struct ep_memory *memory) {
  ep_writer_abandon(&memory->writer, memory->image);
  for (size_t i = 0; i < memory->threads.count; ++i)
    ep_writer_abandon(&memory->threads.lanes[i].writer, memory->image);
  // If this fails, the child goes on in what it shares with its parent.
  ep_memory_detach(memory);
}

void ep_memory_free(struct ep_memory *memory) {
  if (!memory->image)
    return;
  ep_bias_publish(NULL, memory->image);
  ep_value_hooks_stop();
  ep_os_free(memory->value_nodes.start, memory->value_nodes.size);
  ep_thread_lanes_free(&memory->threads);
  ep_writer_free(&memory->writer, memory->image);
}
