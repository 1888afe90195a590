package io.roundhouse.internal.cli.launch;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A jar of copies of classes, which goes ahead of the class path that they came from. */
final class ClassJar {
  private ClassJar() {}

  /** Copies those classes of a {@code -XX:DumpLoadedClassList} file that are on {@code source}. */
  static void write(Path classList, ClassPath source, Path jar) throws IOException {
    List<String> names =
        Files.readAllLines(classList).stream()
            .filter(line -> !line.startsWith("#") && !line.startsWith("@"))
            .map(line -> line.split(" ", 2)[0] + ".class")
            .distinct()
            .toList();
    try (URLClassLoader loader = source.open();
        var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (String name : names) {
        URL original = loader.findResource(name);
        if (original != null) {
          out.putNextEntry(new ZipEntry(name));
          out.write(read(original));
        }
      }
    }
  }

  /** Whether the jar can go ahead of {@code path} without hiding another version of a class. */
  static boolean agreesWith(Path jar, ClassPath path) {
    if (path.entries().isEmpty()) {
      return true;
    }
    try (URLClassLoader loader = path.open();
        ZipFile copies = new ZipFile(jar.toFile())) {
      for (ZipEntry copy : Collections.list(copies.entries())) {
        URL other = loader.findResource(copy.getName());
        if (other != null
            && !Arrays.equals(read(other), copies.getInputStream(copy).readAllBytes())) {
          return false;
        }
      }
      return true;
    } catch (IOException pruned) {
      return false;
    }
  }

  private static byte[] read(URL resource) throws IOException {
    try (InputStream in = resource.openStream()) {
      return in.readAllBytes();
    }
  }
}
