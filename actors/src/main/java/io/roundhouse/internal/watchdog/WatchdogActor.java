package io.roundhouse.internal.watchdog;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.Observation;
import io.roundhouse.internal.messaging.WaitList;
import io.roundhouse.internal.transfer.Wait;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** Looks at what waits, once a sweep: for a mismatch, a stall or a deadline. */
public final class WatchdogActor extends LoopActor<WatchdogActor.Command> {
  /** The watchdog's protocol, beside the messaging actor's {@link Observation}s. */
  public sealed interface Command {}

  /** Looks at what waits. */
  public record Sweep() implements Command {}

  /** Makes the following sweeps report all that waits, however briefly. */
  public record ReportAll() implements Command {}

  /** Asks for the stall report of the longest wait, which is empty if nothing waits. */
  public record Explain(Consumer<String> reader) implements Command {}

  /** Names the oldest pending agreement, or is empty. */
  public record Agreeing(String motion) implements Command {}

  /** The answer to a sweep, or with a reader, to an {@link Explain}. */
  private record Listed(WaitList found, long now, @Nullable Consumer<String> reader)
      implements Command {}

  private final ActorRef<Command> self;
  private final ActorRef<MessagingActor.Command> messaging;
  private final NanoClock clock;
  private final Optional<Duration> deadline;
  private final Stalls stalls;
  private final Inquiries inquiries;
  private boolean reportsAgain;

  public WatchdogActor(
      ActorRef<Command> self,
      int rank,
      IntFunction<String> processOf,
      Settings settings,
      ActorRef<MessagingActor.Command> messaging,
      NanoClock clock,
      Consumer<Throwable> faults) {
    super(faults);
    this.self = self;
    this.messaging = messaging;
    this.clock = clock;
    deadline = settings.timeouts().operation();
    stalls = new Stalls(rank, processOf, messaging, settings);
    inquiries = new Inquiries(messaging);
  }

  @Override
  public void onMessage(Command command) {
    switch (command) {
      case Sweep() -> list(null);
      case Explain(Consumer<String> reader) -> list(reader);
      case ReportAll() -> {
        stalls.reportAll();
        reportsAgain = true;
      }
      case Agreeing(String motion) -> stalls.onAgreeing(motion);
      case Listed(WaitList found, long now, Consumer<String> reader) -> {
        if (reader == null) {
          sweep(found, now);
        } else {
          stalls.explain(found, reader, now);
        }
      }
    }
  }

  public void onObservation(Observation observation) {
    switch (observation) {
      case Observation.Asked asked -> stalls.onQuery(asked);
      case Observation.Answered(Notice.Answer answer) -> stalls.onAnswer(answer);
      case Observation.Inquired(Notice.Inquiry inquiry) -> inquiries.onInquiry(inquiry);
    }
  }

  private void list(@Nullable Consumer<String> reader) {
    long now = clock.nanoTime();
    Optional<Duration> overdueAfter =
        reader == null ? Optional.of(stalls.threshold()) : Optional.empty();
    messaging.tell(
        new MessagingActor.ListWaits(
            now, overdueAfter, reportsAgain, found -> self.tell(new Listed(found, now, reader))));
    reportsAgain = false;
  }

  private void sweep(WaitList found, long now) {
    inquiries.sweep(found.collectives());
    stalls.sweep(found, now);
    Wait longest = found.longest();
    if (longest != null
        && deadline.isPresent()
        && now - longest.sinceNanos() >= deadline.get().toNanos()) {
      messaging.tell(new MessagingActor.Expire(now - deadline.get().toNanos(), deadline.get()));
    }
  }
}
