import io.roundhouse.*;
import io.roundhouse.toolkit.*;

// Reads each TYPE-*.npy of a folder and writes it to a second folder. A refusal goes there as text.
// Only rank 0 passes real paths to the domain, as if the hosts shared no file system.
void main(String[] folders) throws IOException {
  try (Roundhouse job = Roundhouse.start()) {
    Communicator world = job.world();
    Path from = Path.of(world.rank() == 0 ? folders[0] : "elsewhere");
    Path to = Path.of(world.rank() == 0 ? folders[1] : "elsewhere");
    String names = world.rank() == 0 ? String.join(" ", from.toFile().list()) : null;
    Domain domain = Domain.shape(5, 7, 4).components(3).ghosts(1).divide(world).join();
    for (String name : world.objects(Codec.STRING).broadcast(names, 0).join().split(" ")) {
      ElementType type = ElementType.valueOf(name.split("-")[0]);
      Buffer cells = Buffer.of(Arena.ofAuto().allocate(domain.length() * type.bytes()), type);
      try {
        domain.read(from.resolve(name), cells).join();
        domain.write(to.resolve(name), cells).join();
      } catch (RoundhouseException e) {
        if (world.rank() == world.size() - 1) {
          Files.writeString(Path.of(folders[1], name + ".txt"), e.getMessage());
        }
      }
    }
  }
}
