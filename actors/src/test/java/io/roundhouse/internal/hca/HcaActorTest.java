package io.roundhouse.internal.hca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.testkit.typed.javadsl.TestInbox;
import akka.actor.typed.ActorRef;
import akka.actor.typed.PostStop;
import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.DeviceEvent;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The allocator and a device's actor. A device notes what is done to it. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HcaActorTest {
  private final List<String> calls = new ArrayList<>();

  private final class TestDevice implements Device {
    final List<DeviceEvent> events = new ArrayList<>();
    RuntimeException refusal;
    private int keys;

    @Override
    public String name() {
      return "test";
    }

    @Override
    public List<Port> ports() {
      return List.of();
    }

    @Override
    public void drainEvents(Consumer<DeviceEvent> consumer) {
      events.forEach(consumer);
    }

    @Override
    public Registration register(MemorySegment memory) {
      if (refusal != null) {
        throw refusal;
      }
      int key = ++keys;
      calls.add("register " + key);
      return new Registration() {
        @Override
        public long address() {
          return memory.address();
        }

        @Override
        public int key() {
          return key;
        }

        @Override
        public void close() {
          calls.add("deregister " + key);
        }
      };
    }

    @Override
    public void close() {
      calls.add("close");
    }
  }

  private final TestDevice device = new TestDevice();
  private final IdentityHashMap<Port, ActorRef<RailActor.Command>> rails = new IdentityHashMap<>();
  private final BehaviorTestKit<HcaActor.Command> actor =
      BehaviorTestKit.create(new HcaActor(device, rails, Assertions::fail));

  /** The allocator waits for each answer, so the actor runs within the call that tells it. */
  @SuppressWarnings("unchecked")
  private static Allocator allocator(boolean forEachUse, Consumer<HcaActor.Command> actor) {
    Object address =
        Proxy.newProxyInstance(
            ActorRef.class.getClassLoader(),
            new Class<?>[] {ActorRef.class},
            (_, _, arguments) -> {
              actor.accept((HcaActor.Command) arguments[0]);
              return null;
            });
    Allocator allocator = new Allocator(forEachUse);
    allocator.use(new Hca((ActorRef<HcaActor.Command>) address, 1, 2, false));
    return allocator;
  }

  private static Port port() {
    return (Port)
        Proxy.newProxyInstance(
            Port.class.getClassLoader(),
            new Class<?>[] {Port.class},
            (_, _, _) -> new PortAddress("test", "port", "network", false, false));
  }

  @Test
  void oneRegistrationServesTheDevicesRailsUntilTheLastTransferHasEnded() {
    Allocator allocator = allocator(false, actor::run);
    RegisteredMemory memory = allocator.allocate(64);
    assertThat(memory.on(0)).isNull();
    assertThat(memory.on(1)).isNotNull().isSameAs(memory.on(2));
    assertThat(memory.retain()).isTrue();
    memory.close();
    assertThat(calls).containsExactly("register 1");
    memory.release();
    // It finishes what another thread may have begun.
    memory.leaveDevices();
    assertThat(calls).containsExactly("register 1", "deregister 1");
    assertThat(memory.segment().scope().isAlive()).isFalse();
  }

  @Test
  void memoryThatIsRegisteredForEachUseIsSoOnlyDuringTransfers() {
    RegisteredMemory memory = allocator(true, actor::run).allocate(64);
    assertThat(calls).isEmpty();
    for (int use = 0; use < 2; use++) {
      assertThat(memory.retain()).isTrue();
      memory.release();
    }
    memory.close();
    assertThat(calls).containsExactly("register 1", "deregister 1", "register 2", "deregister 2");
  }

  @Test
  void aRefusedRegistrationGivesPlainMemoryAndAnyOtherFaultIsTheCallers() {
    Allocator allocator = allocator(false, actor::run);
    device.refusal = new TransportException("too little locked memory");
    RegisteredMemory memory = allocator.allocate(64);
    assertThat(memory.isPlain()).isTrue();
    memory.close();
    device.refusal = new IllegalStateException();
    assertThatThrownBy(() -> allocator.allocate(64)).isSameAs(device.refusal);
  }

  @Test
  void stoppingEndsEachRegistrationOnceBeforeTheDeviceAndLeavesTheMemory() {
    Allocator allocator = allocator(false, actor::run);
    allocator.allocate(64).close();
    RegisteredMemory kept = allocator.allocate(64);
    actor.signal(PostStop.instance());
    allocator.close();
    assertThat(kept.retain()).isFalse();
    assertThat(kept.segment().scope().isAlive()).isTrue();
    kept.close();
    assertThat(calls)
        .containsExactly("register 1", "deregister 1", "register 2", "deregister 2", "close");
  }

  @Test
  void closingFreesAThreadThatWaitsForAStoppedActor() {
    CompletableFuture<HcaActor.Command> asked = new CompletableFuture<>();
    Allocator allocator = allocator(false, asked::complete);
    CompletableFuture<RegisteredMemory> allocated =
        CompletableFuture.supplyAsync(() -> allocator.allocate(64));
    asked.join();
    allocator.close();
    assertThat(allocated.join().isPlain()).isTrue();
    allocated.join().close();
  }

  @Test
  void aPortThatGoesDownFailsItsOwnRailAlone() {
    Port down = port();
    Port up = port();
    TestInbox<RailActor.Command> failing = TestInbox.create();
    TestInbox<RailActor.Command> other = TestInbox.create();
    rails.put(down, failing.getRef());
    rails.put(up, other.getRef());
    device.events.addAll(
        List.of(new DeviceEvent.PortUp(up), new DeviceEvent.PortDown(down, "a test")));
    actor.run(HcaActor.ReadEvents.INSTANCE);
    failing.expectMessage(new RailActor.PortFailed("a test"));
    assertThat(other.hasMessages()).isFalse();
  }
}
