package io.roundhouse.examples.farm;

import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import io.roundhouse.ObjectCommunicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.Received;
import io.roundhouse.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Gives each idle worker the next task. The task of a worker that dies goes to another. */
final class Master {
  private final Communicator world;
  private final ObjectCommunicator<Order> orders;
  private final ObjectCommunicator<Result> results;
  private final Deque<Order.Task> waiting;
  private final Deque<Integer> idle = new ArrayDeque<>();
  private final Map<Integer, Order.Task> held = new HashMap<>();
  private final Set<Integer> dead = new HashSet<>();
  private final SortedMap<Integer, Result> finished = new TreeMap<>();

  Master(Communicator world, List<Order.Task> tasks) {
    this.world = world;
    orders = world.objects(Codec.serializable(Order.class));
    results = world.objects(Codec.serializable(Result.class));
    waiting = new ArrayDeque<>(tasks);
    IntStream.range(1, world.size()).forEach(idle::add);
  }

  /** Returns the results in the order of the tasks. */
  List<Result> run() {
    // A receive from any rank does not notice that one of them has died, so the master asks for
    // that too.
    Request<Received<Result>> arrival = results.receive(Communicator.ANY_SOURCE, Result.TAG);
    Request<Integer> failure = world.nextFailure(dead);
    while (!waiting.isEmpty() || !held.isEmpty()) {
      handOut();
      if (held.isEmpty()) {
        // No worker is left, or there never was one.
        keep(waiting.removeFirst().run());
      } else if (Request.any(List.of(failure, arrival)).join() == 0) {
        onDeath(failure.join());
        failure = world.nextFailure(dead);
      } else {
        onArrival(arrival);
        arrival = results.receive(Communicator.ANY_SOURCE, Result.TAG);
      }
    }
    arrival.cancel();
    failure.cancel();
    idle.forEach(worker -> tell(worker, new Order.Stop()));
    return List.copyOf(finished.values());
  }

  private void handOut() {
    while (!idle.isEmpty() && !waiting.isEmpty()) {
      int worker = idle.removeFirst();
      Order.Task task = waiting.removeFirst();
      held.put(worker, task);
      tell(worker, task);
    }
  }

  /** A send can only fail if its worker has died, which {@code nextFailure} reports. */
  private void tell(int worker, Order order) {
    var _ = orders.send(order, worker, Order.TAG);
  }

  private void onArrival(Request<Received<Result>> arrival) {
    try {
      Received<Result> result = arrival.join();
      keep(result.value());
      if (held.remove(result.source()) != null) {
        idle.addLast(result.source());
      }
    } catch (RankFailedException lastWorkerHasDied) {
      // The request for the next failure says so too.
    }
  }

  private void onDeath(int worker) {
    dead.add(worker);
    idle.remove(worker);
    Order.Task task = held.remove(worker);
    if (task != null) {
      System.err.println("worker " + worker + " has died, and task " + task.id() + " runs again");
      waiting.addFirst(task);
    }
  }

  private void keep(Result result) {
    finished.put(result.task().id(), result);
  }
}
