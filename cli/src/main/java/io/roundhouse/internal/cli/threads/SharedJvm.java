package io.roundhouse.internal.cli.threads;

import io.roundhouse.internal.job.Residence;
import io.roundhouse.internal.transport.launcher.JvmRanks;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Runs a program once for each rank of this JVM, and exits when all have ended. */
public final class SharedJvm {
  private static final String RANKS = "io.roundhouse.launcher.ranks";
  private static final String SIZE = "io.roundhouse.launcher.size";
  private static final String UNPREFIXED = "io.roundhouse.launcher.unprefixed";

  private final List<ThreadRank> ranks = new ArrayList<>();
  private final CountDownLatch running;
  private final AtomicInteger firstFailure = new AtomicInteger();
  private final PrintStream ownErrors;

  private SharedJvm(JvmRanks jvm, BiConsumer<Ending, PrintStream> onEnded) {
    SharedOutput out = new SharedOutput(System.out);
    SharedOutput err = new SharedOutput(System.err);
    ownErrors = err.streamFor("roundhouse: ");
    running = new CountDownLatch(jvm.ranks.size());
    HeapSettling heap = new HeapSettling(jvm.ranks.size());
    for (int rank : jvm.ranks) {
      String prefix = rank < Integer.getInteger(UNPREFIXED, 0) ? "" : "[" + rank + "] ";
      ranks.add(
          new ThreadRank(
              rank,
              jvm,
              heap,
              out.streamFor(prefix),
              err.streamFor(prefix),
              ending -> {
                firstFailure.compareAndSet(0, ending.exitCode());
                onEnded.accept(ending, ownErrors);
                running.countDown();
              }));
    }
  }

  /**
   * The options for a JVM of these ranks. Put them before the user's, which must win.
   *
   * @param unprefixed how many of the job's first ranks have no prefix on their output
   */
  public static List<String> jvmOptions(List<Integer> ranks, int size, int unprefixed) {
    return List.of(
        "-D" + RANKS + "=" + ranks.stream().map(Object::toString).collect(Collectors.joining(",")),
        "-D" + SIZE + "=" + size,
        // Else ranks that write to neighbouring objects fight over a line of the collector's cards.
        "-XX:+UseCondCardMark",
        // Ranks that count their calls in the same profiles slow each other down. So code keeps no
        // profile while the optimising compiler has no time for it.
        "-XX:Tier3DelayOn=1",
        "-XX:Tier3DelayOff=0",
        "-D" + UNPREFIXED + "=" + unprefixed);
  }

  public static boolean isAsked() {
    return System.getProperty(RANKS) != null;
  }

  /**
   * Never returns.
   *
   * @param onEnded is given a stream for lines of the launcher's own
   */
  public static void run(Runnable program, BiConsumer<Ending, PrintStream> onEnded)
      throws InterruptedException {
    List<Integer> own =
        Arrays.stream(System.getProperty(RANKS).split(",")).map(Integer::valueOf).toList();
    SharedJvm jvm = new SharedJvm(new JvmRanks(own, Integer.getInteger(SIZE)), onEnded);
    jvm.divideJvm();
    jvm.ranks.forEach(rank -> rank.start(program));
    jvm.running.await();
    System.exit(jvm.firstFailure.get());
  }

  /** For the classes that all ranks share, which are not redirected. */
  private void divideJvm() {
    Residence.findWith(ThreadRank::ofCaller);
    System.setOut(new PrintStream(forwarding(OwnSystem::out), false, System.out.charset()));
    System.setErr(new PrintStream(forwarding(OwnSystem::err), false, System.err.charset()));
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> ThreadRank.ofCaller().onUncaught(thread, thrown));
    Runtime.getRuntime().addShutdownHook(new Thread(this::onJvmExit, "roundhouse-ranks-exit"));
  }

  private static OutputStream forwarding(Supplier<PrintStream> ofCaller) {
    return new OutputStream() {
      @Override
      public void write(int value) {
        ofCaller.get().write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        ofCaller.get().write(bytes, offset, length);
      }

      @Override
      public void flush() {
        ofCaller.get().flush();
      }
    };
  }

  private void onJvmExit() {
    List<ThreadRank> left = ranks.stream().filter(rank -> !rank.hasEnded()).toList();
    Optional<String> culprit = left.size() > 1 ? findExitingRank() : Optional.empty();
    left.forEach(rank -> rank.hooks.start());
    left.forEach(rank -> rank.hooks.run());
    left.forEach(ThreadRank::closeOutput);
    if (culprit.isPresent()) {
      ownErrors.println(
          culprit.get()
              + " has ended all ranks of its JVM, by calling System.exit through reflection or a shared library. Call it directly, or run the ranks as processes.");
      Runtime.getRuntime().halt(1);
    }
  }

  /** The name of the class loader whose code has called the JDK's own exit. */
  private static Optional<String> findExitingRank() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(
            stack ->
                Arrays.stream(stack)
                    .dropWhile(
                        frame ->
                            !(frame.getClassName().equals("java.lang.Runtime")
                                && frame.getMethodName().equals("exit")))
                    .takeWhile(
                        frame -> !frame.getClassName().startsWith("io.roundhouse.internal.")))
        .map(frame -> String.valueOf(frame.getClassLoaderName()))
        .filter(loader -> loader.startsWith("rank-"))
        .map(loader -> loader.replace('-', ' '))
        .findAny();
  }
}
