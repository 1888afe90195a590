package mpi;

import io.roundhouse.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Gives a collective its buffers, and afterwards stores what had to be received in a copy. */
final class Staging {
  private final List<Runnable> afterwards = new ArrayList<>(0);

  /** Programs pass one array both to send and to receive, so what is shared is sent from a copy. */
  static Buffer reading(Region region, boolean isShared) {
    return isShared ? region.copy() : region.readable();
  }

  static Buffer reading(Blocks blocks, Predicate<Region> isShared) {
    Region whole = blocks.whole();
    return whole != null
        ? reading(whole, isShared.test(whole))
        : Buffer.concat(
            blocks.stream().map(block -> reading(block, isShared.test(block))).toList());
  }

  /** A copy starts with the region's contents, since a call may read them or leave some alone. */
  Buffer writing(Region region) {
    Buffer view = region.view();
    if (view != null) {
      return view;
    }
    Object copy = region.pack();
    afterwards.add(() -> region.unpack(copy, 0, region.bytes()));
    return region.kind().wrap(copy);
  }

  Buffer writing(Blocks blocks) {
    Region whole = blocks.whole();
    return whole != null
        ? writing(whole)
        : Buffer.concat(blocks.stream().map(this::writing).toList());
  }

  Pending<?> until(io.roundhouse.Request<Void> request) {
    return afterwards.isEmpty()
        ? Pending.of(request)
        : Pending.then(request, _ -> afterwards.forEach(Runnable::run));
  }
}
