package io.roundhouse.examples.particles;

import io.roundhouse.Communicator;
import io.roundhouse.ObjectCommunicator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The particles that one rank owns. */
final class Strip {
  private final Communicator world;
  private final ObjectCommunicator<List<Particle>> batches;
  private List<Particle> own = List.of();

  /** Collective. A rank may bring any particles, which then go to their owners. */
  Strip(Communicator world, Stream<Particle> brought) {
    this.world = world;
    batches = world.objects(Particle.CODEC);
    migrate(brought);
  }

  void step(int step) {
    migrate(own.stream().map(particle -> particle.moved(step)));
  }

  /** All particles by their numbers, on rank 0. The other ranks get none. */
  List<Particle> gather() {
    return batches.gather(own, 0).join().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingInt(Particle::id))
        .toList();
  }

  /** No rank knows who will send to it, or how many. */
  private void migrate(Stream<Particle> particles) {
    Map<Integer, List<Particle>> byOwner =
        particles.collect(
            Collectors.groupingBy(it -> it.owner(world.size()), HashMap::new, Collectors.toList()));
    own = new ArrayList<>(Objects.requireNonNullElse(byOwner.remove(world.rank()), List.of()));
    batches.exchange(byOwner).join().values().forEach(own::addAll);
  }
}
