package io.roundhouse.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Registration;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RegisteredMemoryTest {
  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aTransferNeverWaitsForADevice() {
    CompletableFuture<Void> deviceAnswers = new CompletableFuture<>();
    CompletableFuture<Void> freed = new CompletableFuture<>();
    RegisteredMemory memory =
        new RegisteredMemory(
            Allocation.plain(8),
            new RegisteredMemory.Registrar() {
              @Override
              public Map<Integer, Registration> register(MemorySegment segment) {
                return Map.of();
              }

              @Override
              public void deregister(Map<Integer, Registration> byRail) {
                deviceAnswers.join();
              }

              @Override
              public void onFreed(RegisteredMemory done) {
                freed.complete(null);
              }
            },
            false);
    assertThat(memory.retain()).isTrue();
    memory.close();
    memory.release();
    assertThat(memory.retain()).isFalse();
    assertThat(memory.segment().scope().isAlive()).isTrue();
    deviceAnswers.complete(null);
    freed.join();
    assertThat(memory.segment().scope().isAlive()).isFalse();
  }
}
