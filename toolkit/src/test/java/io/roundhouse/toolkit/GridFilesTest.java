package io.roundhouse.toolkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.Buffer;
import io.roundhouse.ElementType;
import io.roundhouse.Request;
import io.roundhouse.RoundhouseException;
import io.roundhouse.testkit.LocalCluster;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lab checks the same forms against NumPy itself. */
class GridFilesTest {
  @TempDir Path folder;

  @Test
  void theHeaderIsWhatNumPyWrites() throws IOException {
    Path file = folder.resolve("a.npy");
    LocalCluster.of(2)
        .run(
            world ->
                Domain.shape(2)
                    .divide(world)
                    .join()
                    .write(file, Buffer.of(new byte[] {(byte) ('a' + world.rank())}))
                    .join());
    assertThat(Files.readString(file, ISO_8859_1))
        .isEqualTo(
            "\u0093NUMPY\1\0v\0%-117s\nab",
            "{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }");
    assertThat(Domain.shapeOf(file)).containsExactly(2);
  }

  /** The larger grids take several pieces, which the last cuts within a row. */
  @ParameterizedTest
  @CsvSource({
    "1, <, false, 4, 5",
    "2, >, false, 4, 5",
    "3, <, true, 4, 5",
    "1, >, true, 701, 601",
    "1, <, false, 2, 400003"
  })
  void itReadsEachVersionAndOrderAndWritesTheSameCells(
      int version, String order, boolean fortran, int rows, int columns) throws IOException {
    int[] values = new int[rows * columns * 3];
    Arrays.setAll(
        values,
        i ->
            fortran
                ? (i % rows * columns + i / rows % columns) * 3 + i / rows / columns + 1
                : i + 1);
    ByteBuffer data =
        ByteBuffer.allocate(4 * values.length)
            .order(order.equals("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    data.asIntBuffer().put(values);
    String dictionary =
        "{\"shape\": (%dL, %dL, 3L), 'fortran_order':%s,'descr': '%si4'}"
            .formatted(rows, columns, fortran ? "True" : "False", order);
    Path file = Files.write(folder.resolve("a.npy"), npy(version, dictionary, data.array()));
    Sample sample = new Sample(new long[] {rows, columns}, new boolean[2], 2, 1, 3);
    LocalCluster.of(3)
        .run(
            world -> {
              Domain domain = sample.divide(world);
              int[] cells = Sample.unset(domain);
              int[] again = Sample.unset(domain);
              Request.all(
                      List.of(
                          domain.read(file, Buffer.of(cells)),
                          domain.write(file, Buffer.of(cells)),
                          domain.read(file, Buffer.of(again))))
                  .join();
              assertThat(Arrays.mismatch(cells, sample.expected(domain, 0))).isEqualTo(-1);
              assertThat(Arrays.mismatch(again, cells)).isEqualTo(-1);
            });
  }

  @Test
  void aWrongFileIsRefusedOnAllRanksBeforeACellChanges() throws IOException {
    byte[] good = npy("'<i4'", "(6,)");
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put("the shape (2, 3), but the domain needs (6,)", npy("'<i4'", "(2, 3)"));
    files.put("the shape (), but", npy("'<i4'", "()"));
    files.put("holds float32, but the buffer needs int32", npy("'<f4'", "(6,)"));
    files.put("holds uint32", npy("'<u4'", "(6,)"));
    files.put("holds 'M8[ns]'", npy("'<M8[ns]'", "(6,)"));
    files.put("pickled Python objects", npy("'|O'", "(6,)"));
    files.put("records", npy("[('shape', '<i4')]", "(6,)"));
    files.put("no valid 'shape'", npy("'<i4'", "(99999999999999999999,)"));
    files.put("no valid 'descr'", npy("4", "(6,)"));
    files.put("it has 23 of its 24 bytes", Arrays.copyOf(good, good.length - 1));
    files.put("cut short within its header", Arrays.copyOf(good, 20));
    files.put("cut short", new byte[0]);
    files.put("version 4", npy(4, "", new byte[0]));
    files.put(
        "header has 4294967295 bytes",
        "\u0093NUMPY\2\0\u00ff\u00ff\u00ff\u00ff".getBytes(ISO_8859_1));
    files.put(".npz archive", "PK\3\4".getBytes(ISO_8859_1));
    files.put("not a NumPy", "1,2,3,4,5,6\n".getBytes(ISO_8859_1));
    files.put("no such file", null);
    LocalCluster.of(3)
        .run(
            world -> {
              Domain domain = Domain.shape(6).divide(world).join();
              Path file = folder.resolve("a.npy");
              int[] cells = {7, 7};
              for (Map.Entry<String, byte[]> wrong : files.entrySet()) {
                if (world.rank() == 0 && wrong.getValue() != null) {
                  Files.write(file, wrong.getValue());
                } else if (world.rank() == 0) {
                  Files.delete(file);
                }
                assertThatThrownBy(domain.read(file, Buffer.of(cells))::join)
                    .isInstanceOf(RoundhouseException.class)
                    .hasMessageContainingAll("Cannot read " + file, wrong.getKey());
                assertThat(cells).containsOnly(7);
              }
              domain.write(file, Buffer.of(cells)).join();
            });
  }

  @Test
  void aWriteThatFailsLeavesTheOldFileAndNoOther() throws IOException {
    Path file = Files.writeString(folder.resolve("a.npy"), "old");
    LocalCluster.of(2)
        .run(
            world -> {
              Domain domain = Domain.shape(2).divide(world).join();
              Buffer cell = Buffer.of(new int[1]);
              assertThatThrownBy(domain.write(folder, cell)::join)
                  .hasMessageContaining("it is a folder");
              assertThatThrownBy(domain.write(folder.resolve("no/a.npy"), cell)::join)
                  .hasMessageContaining("no such file or folder");
              Arena arena = Arena.ofShared();
              Buffer gone = Buffer.of(arena.allocate(4), ElementType.INT);
              arena.close();
              assertThatThrownBy(domain.write(file, world.rank() == 1 ? gone : cell)::join)
                  .isInstanceOf(RoundhouseException.class);
            });
    assertThat(file).hasContent("old");
    assertThat(names()).containsExactly("a.npy");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aWriteKeepsLinksAndPermissionsAndDeletesWhatAKilledOneLeft() throws IOException {
    Path file = Files.writeString(folder.resolve("a+.npy"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);
    Files.createFile(folder.resolve("a+.npy.0123abcd.part"));
    Files.createFile(folder.resolve("aa.npy.0123abcd.part"));
    float[] read = new float[1];
    LocalCluster.of(1)
        .run(
            world -> {
              Domain domain = Domain.shape(1).divide(world).join();
              domain.write(link, Buffer.of(new float[] {257}).sentAs(ElementType.BFLOAT16)).join();
              domain.read(file, Buffer.of(read)).join();
            });
    assertThat(read).containsExactly(257);
    assertThat(link).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(names()).containsExactlyInAnyOrder("a+.npy", "link", "aa.npy.0123abcd.part");
  }

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  private static byte[] npy(String descr, String shape) {
    return npy(
        1,
        "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }",
        new byte[24]);
  }

  private static byte[] npy(int version, String dictionary, byte[] data) {
    String header =
        "\u0093NUMPY"
            + (char) version
            + "\0"
            + (char) (dictionary.length() + 1)
            + (version == 1 ? "\0" : "\0\0\0")
            + dictionary
            + "\n";
    return ByteBuffer.allocate(header.length() + data.length)
        .put(header.getBytes(ISO_8859_1))
        .put(data)
        .array();
  }
}
