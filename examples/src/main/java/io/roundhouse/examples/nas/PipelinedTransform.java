package io.roundhouse.examples.nas;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.Slab.Direction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A 3-D Fourier transform. A slab is whole along two axes only, so the third needs a transpose into
 * slabs that are cut the other way. The planes go in batches, each with its own all-to-all, which
 * travels while later batches are being prepared and earlier ones transformed further.
 */
record PipelinedTransform(Communicator world, Exchange exchange) {
  private static final int BATCHES = 8;

  /** Transforms {@code from}, which is spoilt. {@code fill} writes each plane just before use. */
  void run(Direction direction, IntConsumer fill, Slab from, Slab to) {
    List<Request<Void>> transposes = new ArrayList<>();
    for (int batch = 0; batch < BATCHES; batch++) {
      Range planes = from.planesOf(world.rank()).part(batch, BATCHES);
      for (int plane = planes.from(); plane < planes.to(); plane++) {
        fill.accept(plane);
        from.transformColumns(direction, plane);
      }
      transposes.add(transpose(batch, from, to));
    }
    for (int batch = 0; batch < BATCHES; batch++) {
      transposes.get(batch).join();
      for (int rank = 0; rank < world.size(); rank++) {
        to.transformRows(direction, from.planesOf(rank).part(batch, BATCHES));
      }
    }
    Range planes = to.planesOf(world.rank());
    for (int plane = planes.from(); plane < planes.to(); plane++) {
      to.transformColumns(direction, plane);
    }
  }

  /** One slab's planes are the other's rows. The blocks are views, so nothing is packed here. */
  private Request<Void> transpose(int batch, Slab from, Slab to) {
    Range ownBatch = from.planesOf(world.rank()).part(batch, BATCHES);
    List<Buffer> send = new ArrayList<>();
    List<Buffer> receive = new ArrayList<>();
    for (int rank = 0; rank < world.size(); rank++) {
      send.add(from.block(ownBatch, to.planesOf(rank)));
      receive.add(to.block(to.planesOf(world.rank()), from.planesOf(rank).part(batch, BATCHES)));
    }
    return exchange.start(() -> world.alltoallw(send, receive));
  }
}
