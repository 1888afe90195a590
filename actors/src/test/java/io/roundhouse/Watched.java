package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.request.Promise;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A request whose buffers are overwritten the moment that it ends. A later read then spoils a
 * peer's data, and a later write shows here.
 */
final class Watched {
  private static final byte POISON = 0x6b;

  final Request<?> request;

  private final String name;
  private final List<MemorySegment> memories;
  private final Runnable check;
  private final CompletableFuture<List<MemorySegment>> atTheEnd = new CompletableFuture<>();

  /** The check runs only if the request succeeded, with the buffers as they were then. */
  Watched(String name, Request<?> request, List<Buffer> buffers, Runnable check) {
    this.name = name;
    this.request = request;
    this.check = check;
    memories = buffers.stream().map(Buffer::segment).toList();
    ((Promise<?>) request)
        .whenEnded(() -> atTheEnd.complete(memories.stream().map(Watched::poison).toList()));
  }

  void verify() {
    assertThat(request.isDone()).as("%s has ended", name).isTrue();
    List<MemorySegment> saved = atTheEnd.join();
    for (int i = 0; i < saved.size(); i++) {
      MemorySegment memory = memories.get(i);
      assertThat(memory.mismatch(blank(memory).fill(POISON)))
          .as("the first byte written after the end of %s", name)
          .isEqualTo(-1);
      memory.copyFrom(saved.get(i));
    }
    if (((Promise<?>) request).failure() == null) {
      check.run();
    }
  }

  private static MemorySegment poison(MemorySegment memory) {
    MemorySegment saved = blank(memory).copyFrom(memory);
    memory.fill(POISON);
    return saved;
  }

  private static MemorySegment blank(MemorySegment like) {
    return MemorySegment.ofArray(new byte[(int) like.byteSize()]);
  }
}
