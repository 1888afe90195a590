package io.roundhouse.internal.cli.launch;

import java.util.List;
import java.util.stream.Stream;

/**
 * Tells a rank's JVM which methods not to inline. All methods on a small message's path grow hot
 * together, and the optimising compiler would else compile each of them again inside every caller.
 * That takes twice as long, on the cores that the ranks need. The program's own code is left alone.
 */
final class CompilerHints {
  /** In the package io.roundhouse. */
  static final List<String> STAGES =
      List.of(
          "PointToPoint::send",
          "PointToPoint::receive",
          "RecentCalls::plan",
          "Series::start",
          "Promise::join",
          "Promise::end",
          "internal.loop.EventLoop::submit",
          "internal.loop.EventLoop::send",
          "internal.loop.EventLoop::await",
          "internal.loop.EventLoop::serveUntilDone",
          "internal.loop.EventLoop::turn",
          "internal.loop.EventLoop::release",
          "internal.loop.EventLoop::keepPolling",
          "internal.loop.Idler::pause",
          "internal.loop.RunQueue::run",
          "internal.collective.Execution::pass",
          "internal.messaging.MessagingActor::onRound",
          "internal.traffic.Sender::send",
          "internal.traffic.Sender::tryLaunch",
          "internal.messaging.Arrivals::onArrival",
          "internal.messaging.Arrivals::onInTurn",
          "internal.traffic.Receiver::receive*",
          "internal.traffic.Receiver::onEnvelope",
          "internal.traffic.Receiver::store",
          "internal.traffic.BlockReceiver::receive",
          "internal.traffic.BlockReceiver::onBlock",
          "internal.traffic.BlockReceiver::settle",
          "internal.traffic.Delivery::accept*",
          "internal.transfer.Sink::store",
          "internal.rail.ProgressActor::onOrder",
          "internal.rail.ProgressActor::pollAll",
          "internal.rail.PortWatcher::on*",
          "internal.wire.Envelope::read",
          "internal.wire.Envelope::writeTo",
          "internal.transport.FrameMemory::copy",
          "internal.transport.shm.FrameReader::poll",
          "internal.transport.shm.FrameWriter::post",
          "internal.transport.shm.ShmLink::poll",
          "internal.transport.shm.Doorbell::ringIfArmed");

  /** The JVM makes classes with it while a rank starts, which is over before inlining would pay. */
  private static final String CLASS_WRITER = "jdk.internal.classfile.impl.*::*";

  private CompilerHints() {}

  static List<String> options() {
    Stream<String> methods =
        Stream.concat(
            STAGES.stream().map(stage -> "io.roundhouse." + stage), Stream.of(CLASS_WRITER));
    return Stream.concat(Stream.of("quiet"), methods.map(method -> "dontinline," + method))
        .map(command -> "-XX:CompileCommand=" + command)
        .toList();
  }
}
